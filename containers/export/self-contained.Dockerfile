# An ARMv7 build, repeated from pinned inputs, with no registry and no network. README.txt says how to run it.

FROM scratch
ADD root.tar.gz /
COPY replay /replay
CMD ["/bin/sh", "/replay/build.sh"]
