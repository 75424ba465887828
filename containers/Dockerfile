# An ARMv7 build, repeated from pinned inputs. README.txt says how to run it.

# The base image only downloads and unpacks the packages in debs.txt. The build sees those, and nothing of the base.
ARG BASE=arm32v7/debian:stable-slim
FROM --platform=linux/arm/v7 ${BASE} AS unpacked
ARG MIRROR=
COPY fetch.sh debs.txt archives.txt /pinned/
ADD root.tar.gz /tree/
RUN sh /pinned/fetch.sh /tree

FROM scratch
COPY --from=unpacked /tree /
COPY replay /replay
CMD ["/bin/sh", "/replay/build.sh"]
