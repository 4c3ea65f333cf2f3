"""The guards of `./dev release`. Its packages take too long to build here."""

import platform
import sys
import zipfile

from tests.scratch import ROOT, ScratchTest

PROCESSOR = platform.machine()
OLD_FUNCTION = "#include <unistd.h>\nint f() { return getpid(); }\n"
FUNCTION_OF_2_30 = "#include <unistd.h>\nint f() { return gettid(); }\n"


class Release(ScratchTest):
    def audit(self, source, *flags, tag=f"manylinux_2_28_{PROCESSOR}", status):
        """Of a wheel that holds one library."""
        self.execute("g++", "-shared", "-fPIC", self.write("a.cpp", source), *flags, "-o", "a.so")
        wheel = self.folder / f"a-1-py3-none-{tag}.whl"
        with zipfile.ZipFile(wheel, "w") as archive:
            archive.write(self.folder / "a.so", "a-1.data/data/lib/a.so")
            archive.writestr("a-1.dist-info/RECORD", "a-1.data/data/lib/a.so,,\n")
        return self.execute(sys.executable, ROOT / "packaging/release/audit", wheel, status=status)

    def test_a_wheel_that_needs_less_than_its_tag_passes(self):
        self.assertIn("auditwheel finds manylinux_2_", self.audit(OLD_FUNCTION, status=0).out)

    def test_a_newer_glibc_is_refused(self):
        self.assertIn("finds manylinux_2_31", self.audit(FUNCTION_OF_2_30, status=1).err)

    def test_a_library_that_is_not_bundled_is_refused(self):
        refusal = self.audit(OLD_FUNCTION, "-Wl,--no-as-needed", "-lzstd", status=1).err
        self.assertIn("libzstd.so.1", refusal)

    def test_the_tag_of_another_processor_is_refused(self):
        refusal = self.audit(OLD_FUNCTION, tag="manylinux_2_28_s390x", status=1).err
        self.assertIn("does not meet its tag", refusal)

    def test_an_unknown_processor_stops_it_before_any_work(self):
        build = self.outside / "build"
        result = self.execute(
            ROOT / "dev", "release", "x86_64", "arm64", status=2, BUILD_DIR=str(build)
        )
        self.assertIn("'arm64' is neither x86_64 nor aarch64", result.err)
        self.assertFalse(build.exists())
