"""What to say if the machine lacks a library that the module was linked to."""

import contextlib
from collections.abc import Iterator

PACKAGES = {
    "libcairo": "libcairo2-dev fonts-dejavu-core",
    "libfmt": "libfmt-dev",
    "libgomp": "libgomp1",
    "libhdf5": "libhdf5-openmpi-dev",
    "libhwy": "libhwy-dev",
    "libmpi": "libopenmpi-dev openmpi-bin",
    "libmuparser": "libmuparser-dev",
    "libOpenCL": "ocl-icd-libopencl1",
    "libpng": "libpng-dev",
    "libtomlplusplus": "libtomlplusplus-dev",
}


@contextlib.contextmanager
def name_missing_library() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        library = str(error).partition(":")[0]
        packages = [packages for start, packages in PACKAGES.items() if library.startswith(start)]
        if not packages:
            raise
        raise ImportError(
            f"meanfree needs the system library {library}. On Debian or Ubuntu: sudo apt-get install {packages[0]}\n"
            "If that gives another version, install meanfree from its source."
        ) from None
