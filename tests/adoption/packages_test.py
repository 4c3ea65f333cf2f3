"""The three packages, unpacked away from the build and run where LLVM and Z3 are out of sight."""

import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.adoption import runner
from tests.scratch import GUARDED, ROOT, TOOL, UNGUARDED

# In a mount namespace of its own, hides each argument before `--` and runs the rest.
HIDING = """
while [ "$1" != -- ]; do
  if [ -d "$1" ]; then mount -t tmpfs none "$1"; else mount --bind /dev/null "$1"; fi || exit 99
  shift
done
shift
exec "$@"
"""
CAN_HIDE = (
    subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).returncode == 0
)


def on_system(*patterns):
    return {path.resolve() for pattern in patterns for path in Path("/usr").glob(pattern)}


def outermost(paths):
    """A path inside a hidden folder is hidden already, and can no longer be mounted on."""
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


class Packages(runner.ActionTest):
    @classmethod
    def setUpClass(cls):
        output = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        script = ROOT / "packaging/make-packages"
        subprocess.run([script, os.environ["BUILD_DIR"], output], check=True)
        [cls.tarball], [cls.deb], [cls.wheel] = map(output.glob, ["*.tar.gz", "*.deb", "*.whl"])

    def check_installation(self, prefix, bundles_libraries):
        program = prefix / "bin/cuda-index-lint"
        notices = {"LLVM.txt": "LLVM Exceptions", "Apache-2.0.txt": "Version 2.0"}
        hidden = on_system("lib/llvm-*", "lib/clang", "lib/*/libLLVM*", "lib/*/libclang*")
        hidden |= on_system("local/cuda*") | {Path(TOOL).parent}
        if bundles_libraries:
            notices |= {"Z3.txt": "Microsoft", "Zstandard.txt": "Redistribution"}
            hidden |= on_system("lib/*/libz3.so*", "lib/*/libzstd.so*")
        for name, words in notices.items():
            notice = prefix / "share/doc/cuda-index-lint/notices" / name
            self.assertIn(words.lower(), notice.read_text().lower())
        self.assertTrue((prefix / "share/man/man1/cuda-index-lint.1.gz").is_file())
        self.assertNotRegex(self.execute("ldd", program).out, "LLVM|clang|not found")

        # Users often link to a program from a folder on their PATH.
        link = self.outside / "link"
        link.symlink_to(program)
        hiding = ["unshare", "-rm", "sh", "-c", HIDING, "sh", *outermost(hidden), "--"]
        command = [*(hiding if CAN_HIDE else []), link, "--no-cache", "--format=json"]
        self.write("fill.cu", "#include <vector>\n" + UNGUARDED)
        report = json.loads(self.execute(*command, "--verify=cpu", "fill.cu", status=1).out)
        [finding] = report["findings"]
        self.assertEqual(finding["rule"], "missing-guard")
        self.assertEqual(finding["verification"]["verdict"], "confirmed")
        self.assertEqual(report["summary"]["files_incomplete"], 0)

        self.execute("git", "add", "fill.cu")
        self.execute("git", "commit", "--message=Start")
        self.execute(*command, "--changed-since=HEAD", "fill.cu")
        tables = ROOT / "tests/record/data/tables"
        replayed = self.execute(*command, "--replay", tables, f"{tables}.cu", status=1)
        self.assertEqual(len(json.loads(replayed.out)["replay"]["runs"]), 4)
        driver = Path(os.environ["BUILD_DIR"], "tests/record/libcuda.so.1")
        launching = [sys.executable, "-B", "-c", "import device; device.launch('any', 1, 1)"]
        recorded = self.execute(
            *[link, "--record", "run", "--", *launching],
            LD_LIBRARY_PATH=str(driver.parent),
            CUDA_INDEX_LINT_CUPTI=str(driver),
            PYTHONPATH=str(ROOT / "tests/record"),
        )
        self.assertIn("recorded 1 launch", recorded.err)
        if not CAN_HIDE:
            self.skipTest("ran with LLVM in sight, since there are no mount namespaces")

    def test_tarball(self):
        self.execute("tar", "-xf", self.tarball, "-C", self.outside)
        [unpacked] = self.outside.glob("cuda-index-lint-*")
        self.check_installation(unpacked.rename(self.outside / "moved here"), True)

    def test_deb(self):
        depends = self.execute("dpkg-deb", "--field", self.deb, "Depends").out
        self.assertIn("libz3", depends)
        self.assertNotRegex(depends, "llvm|clang")
        self.execute("dpkg-deb", "--extract", self.deb, self.outside / "root")
        terms = self.outside / "root/usr/share/doc/cuda-index-lint/copyright"
        self.assertIn("llvm exceptions", terms.read_text().lower())
        self.check_installation(self.outside / "root/usr", False)

    def test_wheel(self):
        self.assertIn("-py3-none-manylinux_2_35_", self.wheel.name)
        python = self.outside / "venv/bin/python3"
        self.execute(sys.executable, "-m", "venv", "--without-pip", python.parents[1])
        self.execute(sys.executable, "-m", "pip", "--python", python, "install", self.wheel)
        self.check_installation(python.parents[1], True)

    def test_man_page_has_every_option(self):
        packed = Path(os.environ["BUILD_DIR"], "packaging/cuda-index-lint.1.gz").read_bytes()
        page = self.execute(
            "groff", "-man", "-ww", "-Tascii", "-P-cbou", stdin=gzip.decompress(packed)
        )
        self.assertEqual(page.err, "")
        options = re.findall(r"(?m)^  (-\S+)", self.execute(TOOL, "--help").out)
        self.assertGreater(len(options), 20)
        for option in options:
            self.assertRegex(page.out, rf"(?m)^ +{re.escape(option)}\s")

    def test_action_unpacks_a_package(self):
        self.write("fill.cu", GUARDED)
        for package in self.tarball, self.wheel:
            with self.subTest(package.name):
                checksum = hashlib.sha256(package.read_bytes()).hexdigest()
                inputs = {"package": str(package), "package-sha256": checksum}
                printed, _ = self.run_action(inputs | {"args": "--cuda-path=none"}, status=0)
                self.assertIn("1 kernel", printed)

    def test_action_uses_the_build_that_its_cache_restored(self):
        if shutil.which("cuda-index-lint"):
            self.skipTest("the action would use the program on PATH")
        restored = self.outside / "runner/cuda-index-lint-built/package.tar.gz"
        restored.parent.mkdir(parents=True)
        restored.symlink_to(self.tarball)
        _, values = self.run_action({"args": "--version"}, status=0)
        self.assertRegex(values["steps.plan.outputs.cache-key"], "-[0-9a-f]{64}$")

    def test_pip_names_the_packages_that_a_build_lacks(self):
        script = '#!/bin/sh\ncase "$*" in *z3* | *llvm*) exit 1 ;; esac\necho installed\n'
        self.write("bin/dpkg-query", script).chmod(0o755)
        result = self.execute(
            *[sys.executable, "-m", "pip", "wheel", "--no-build-isolation", ROOT],
            status=1,
            PATH=f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        )
        self.assertIn("sudo apt-get install libz3-dev llvm-22-dev\n", result.out + result.err)
