# SPDX-License-Identifier: GPL-2.0 OR MIT
# mypy: allow-subclassing-any, allow-untyped-calls, disable-error-code="import"
"""For pip: build libamdgpu-gl2, and put it in the Python package."""

import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        make = ["make", "-C", "tools", f"O={scratch}/library", "shared"]
        subprocess.run(make, check=True)
        package = Path(self.build_lib, "amdgpu_gl2")
        shutil.copy(f"{scratch}/library/libamdgpu-gl2.so.1", package)


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


(version,) = re.findall(r'PACKAGE_VERSION="(.*)"', Path("dkms.conf").read_text())

# A build outside the tree leaves nothing stale there, and nothing that root owns.
with TemporaryDirectory() as scratch:
    setup(
        version=version,
        distclass=PlatformDistribution,
        cmdclass={"build_py": BuildWithLibrary},
        options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}},
    )
