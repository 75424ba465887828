"""Which Debian package holds a well-known program, library, header or module."""

import re


def _by_name(table: str) -> dict[str, str]:
    """Each line of a table is a package, then the names that it answers for."""
    return {name: package for package, *names in map(str.split, table.strip().splitlines()) for name in names}


TOOLS = _by_name("""
    autoconf autoconf autoreconf
    automake automake aclocal
    binutils ar ld
    bison bison yacc
    cargo cargo
    clang clang clang++
    cmake cmake
    curl curl
    default-jdk java javac
    default-libmysqlclient-dev mysql_config
    doxygen doxygen
    flex flex
    g++ g++ arm-linux-gnueabihf-g++
    gcc gcc arm-linux-gnueabihf-gcc
    gettext msgfmt
    gfortran gfortran f95
    git git
    golang go
    libcups2-dev cups-config
    libcurl4-openssl-dev curl-config
    libfreetype6-dev freetype-config
    libgdal-dev gdal-config
    libgeos-dev geos-config
    libgsl-dev gsl-config
    libicu-dev icu-config
    libkrb5-dev krb5-config
    libmariadb-dev mariadb_config
    libnetcdf-dev nc-config
    libopenmpi-dev mpicc mpicxx
    libpq-dev pg_config
    libsdl1.2-dev sdl-config
    libsdl2-dev sdl2-config
    libtool libtoolize
    libtool-bin libtool
    libxml2-dev xml2-config
    libxslt1-dev xslt-config
    llvm llvm-config
    lsb-release lsb_release
    m4 m4
    make make gmake
    meson meson
    ninja-build ninja
    nodejs node
    npm npm
    pandoc pandoc
    patch patch
    patchelf patchelf
    perl perl
    pkg-config pkg-config
    proj-bin proj
    protobuf-compiler protoc
    qt5-qmake qmake
    rustc rustc
    scons scons
    swig swig
    unzip unzip
    wget wget
""")

# Names for the linker, pkg-config and CMake, in lower case and without "lib"; then headers, and folders of headers.
LIBRARIES = _by_name("""
    coinor-libipopt-dev ipopt coin/ IpStdCInterface.h
    default-libmysqlclient-dev mysqlclient mysql mysql/ mysql.h
    libadios-dev adios adios.h
    libasound2-dev asound alsa alsa/
    libatlas-base-dev atlas cblas f77blas
    libavcodec-dev avcodec libavcodec/
    libavdevice-dev avdevice libavdevice/
    libavfilter-dev avfilter libavfilter/
    libavformat-dev avformat libavformat/
    libavutil-dev avutil libavutil/
    libblas-dev blas cblas.h
    libbluetooth-dev bluetooth bluez bluetooth/
    libboost-dev boost boost/
    libbz2-dev bz2 bzip2 bzlib.h
    libcairo2-dev cairo cairo/ cairo.h
    libcap-dev cap sys/capability.h
    libcec-dev cec libcec/
    libclang-dev clang
    libcups2-dev cups cups/
    libcurl4-openssl-dev curl curl/
    libdbus-1-dev dbus-1 dbus/ dbus-1.0/
    libeigen3-dev eigen3 eigen3/ Eigen/
    libffi-dev ffi ffi.h
    libfftw3-dev fftw3 fftw3f fftw3.h
    libfmt-dev fmt fmt/
    libfprint-2-dev fprint-2 libfprint-2/
    libfreetype6-dev freetype freetype2 freetype2/ ft2build.h
    libgdal-dev gdal gdal/ gdal.h cpl_port.h
    libgeos-dev geos geos_c geos_c.h
    libgirepository1.0-dev girepository-1.0 gobject-introspection-1.0 gobject-introspection-1.0/
    libgles2-mesa-dev glesv2 GLES2/
    libglib2.0-dev glib-2.0 gobject-2.0 gio-2.0 glib-2.0/ glib.h
    libgmp-dev gmp gmp.h
    libgphoto2-dev gphoto2 gphoto2/
    libgraphviz-dev cgraph graphviz graphviz/
    libgsl-dev gsl gsl/
    libgstreamer1.0-dev gstreamer-1.0 gstreamer-1.0/ gst/
    libgtk-3-dev gtk+-3.0 gtk-3 gtk-3.0/
    libgtk2.0-dev gtk+-2.0 gtk-2.0/
    libhdf5-dev hdf5 hdf5/ hdf5.h
    libhidapi-dev hidapi hidapi-hidraw hidapi-libusb hidapi/ hidapi.h
    libicu-dev icu icu-i18n icuuc unicode/
    libjpeg-dev jpeg jpeglib.h
    libkrb5-dev krb5 gssapi_krb5 gssapi/ krb5.h
    liblapack-dev lapack
    liblapacke-dev lapacke lapacke.h
    liblcms2-dev lcms2 lcms2.h
    libldap2-dev ldap lber ldap.h lber.h
    liblzma-dev lzma lzma.h
    libmariadb-dev mariadb mariadb/
    libmpfr-dev mpfr mpfr.h
    libncurses-dev ncurses ncursesw curses.h ncurses.h
    libopenblas-dev openblas
    libopenmpi-dev mpi mpi.h
    libopus-dev opus opus/
    libpcap0.8-dev pcap pcap/ pcap.h
    libpcsclite-dev pcsclite PCSC/ winscard.h
    libpng-dev png png.h
    libportmidi-dev portmidi porttime portmidi.h
    libpq-dev pq postgresql postgresql/ libpq-fe.h
    libqpdf-dev qpdf qpdf/
    libsasl2-dev sasl2 sasl/
    libsdl-image1.2-dev sdl_image
    libsdl-mixer1.2-dev sdl_mixer
    libsdl-ttf2.0-dev sdl_ttf
    libsdl1.2-dev sdl SDL/
    libsdl2-dev sdl2 SDL2/ SDL.h
    libsdl2-image-dev sdl2_image SDL_image.h SDL2/SDL_image.h
    libsdl2-mixer-dev sdl2_mixer SDL_mixer.h SDL2/SDL_mixer.h
    libsdl2-ttf-dev sdl2_ttf SDL_ttf.h SDL2/SDL_ttf.h
    libsnappy-dev snappy snappy.h snappy-c.h
    libsndfile1-dev sndfile sndfile.h
    libsqlcipher-dev sqlcipher sqlcipher/
    libsqlite3-dev sqlite3 sqlite3.h
    libsrtp2-dev srtp2 srtp2/
    libssl-dev ssl crypto openssl openssl/
    libswscale-dev swscale libswscale/
    libsystemd-dev systemd systemd-journal systemd-daemon systemd/
    libtiff5-dev tiff tiff-4 tiff.h tiffio.h
    libudev-dev udev libudev.h
    libusb-1.0-0-dev usb-1.0 libusb-1.0/ libusb.h
    libusb-dev usb usb.h
    libv4l-dev v4l2 libv4l2.h
    libvpx-dev vpx vpx/
    libx11-dev x11 X11/Xlib.h X11/Xutil.h
    libx264-dev x264 x264.h
    libxml2-dev xml2 xml-2.0 libxml/ libxml2/
    libxslt1-dev xslt exslt libxslt/
    libxvidcore-dev xvidcore xvid.h
    libyaml-dev yaml yaml-0.1 yaml.h
    libzbar-dev zbar zbar.h
    libzmq3-dev zmq zmq.h
    portaudio19-dev portaudio portaudio-2.0 portaudio.h
    pybind11-dev pybind11 pybind11/
    python3-dev python3 pythonlibs Python.h pyconfig.h
    unixodbc-dev odbc sql.h sqlext.h
    zlib1g-dev z zlib zlib.h
""")

MODULES = _by_name("""
    cython3 Cython
    python3-apt apt apt_pkg
    python3-cairocffi cairocffi
    python3-cffi cffi
    python3-distutils distutils
    python3-numpy numpy
    python3-pip pip
    python3-pybind11 pybind11
    python3-scipy scipy
    python3-setuptools setuptools
    python3-setuptools-rust setuptools_rust
    python3-skbuild skbuild
    python3-wheel wheel
    python3-yaml yaml
""")


def library_stem(name: str) -> str:
    """The name for the linker: libssl.so.3 gives ssl."""
    return re.sub(r"^lib|\.(?:so[.\d]*|a)$", "", name, flags=re.IGNORECASE)


def library_package(name: str) -> str | None:
    return LIBRARIES.get(library_stem(name).lower())


def header_package(path: str) -> str | None:
    folder, slash, _ = path.partition("/")
    whole = LIBRARIES.get(path) if path.endswith(".h") else None
    return whole or (LIBRARIES.get(folder + slash) if slash else None)
