"""Suppression comments."""

from scratch import BAD, EXACT, GUARD, Scratch, host, kernel, launch, related_lines

ACCESS = "a[i] = 1;"
OURS = " // NOLINT(missing-guard)"


class Nolint(Scratch):
    def flagged(self, programs, *arguments):
        """Lints each program as a file of its own, and returns the report and the flagged ones."""
        for number, program in enumerate(programs):
            self.write(f"{number}.cu", program)
        report = self.report(*arguments, ".")
        self.assertEqual(report["summary"]["files_incomplete"], 0, report["problems"])
        files = {finding["file"] for finding in report["findings"]}
        return report, [each for number, each in enumerate(programs) if f"{number}.cu" in files]

    def test_each_form_works_at_the_access_and_at_the_launch(self):
        forms = [
            "{} // NOLINT",
            "{} /* NOLINT(bugprone-sizeof-expression, missing-guard): it is padded */",
            "{} // NOLINT(*-guard)",
            "// NOLINTNEXTLINE(cuda-index-lint)\n{}",
            "// NOLINTBEGIN(missing-guard)\n\n{}\n// NOLINTEND(missing-guard)",
        ]
        programs = [kernel(form.format(ACCESS)) + host() for form in forms]
        programs += [kernel() + host(form.format(launch())) for form in forms]
        programs += [
            kernel("a[i] =", "1;" + OURS) + host(),
            kernel() + host("fill<<<dim3{4},", "256>>>(a, b, n);" + OURS),
        ]
        report, flagged = self.flagged(programs)
        self.assertEqual(flagged, [])
        self.assertEqual(report["omitted"]["suppressed"], len(programs))
        self.assertEqual(report["problems"], [])

    def test_other_comments_and_text_suppress_nothing_and_only_ours_get_complaints(self):
        forms = [
            "{} // NOLINT(readability-*, cppcoreguidelines-pro-bounds-pointer-arithmetic)",
            "{} // NOLINT(missing-gaurd, wrong-guard)",
            "// NOLINTBEGIN(missing-guard)\n{}",
            "// NOLINTBEGIN\n// NOLINTBEGIN(google-runtime-int)\n{}",
            '{} const char *s = "// NOLINT", *r = R"(" // NOLINT )";',
            "{} // NOLINTED, MY_NOLINT, NOLINT()",
            "// NOLINTNEXTLINE\n\n{}",
            "if (n > 0) // NOLINT\n{}",
        ]
        programs = [kernel(form.format(ACCESS)) + host() for form in forms]
        report, flagged = self.flagged(programs)
        self.assertEqual(flagged, programs)
        self.assertEqual(
            [f"{each['file']}:{each['line']}: {each['message']}" for each in report["problems"]],
            [
                "1.cu:3: unknown rule 'missing-gaurd'; did you mean 'missing-guard'?",
                "2.cu:3: NOLINTBEGIN(missing-guard) has no NOLINTEND(missing-guard), "
                "so it suppresses nothing",
            ],
        )

    def test_one_launch_or_access_does_not_hide_another(self):
        self.write("a.cu", kernel() + host(launch() + OURS, launch("5, 256")))
        [finding] = self.expect(["a.cu:3"], ".")["findings"]
        self.assertEqual(related_lines(finding, "a.cu") & {8, 9}, {9})
        self.write("a.cu", kernel(ACCESS + OURS, "b[i] = 1;") + host())
        [finding] = self.expect(["a.cu:4"], ".")["findings"]
        self.assertIn("past the end of 'b'", finding["message"])

    def test_bare_comments_can_be_left_to_other_tools(self):
        self.write(".cuda-index-lint.yaml", "bare-nolint: false")
        programs = [kernel(ACCESS + " // NOLINT") + host(), kernel(ACCESS + OURS) + host()]
        self.assertEqual(self.flagged(programs)[1], programs[:1])

    def test_a_fault_that_only_a_run_shows_can_be_suppressed(self):
        # No value of inline assembly is followed but by running it.
        body = 'int lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane)); a[i + lane] = 1;'
        self.write("a.cu", kernel(body) + host(launch(EXACT)))
        self.expect([], ".")
        self.expect(["a.cu:3"], "--verify-all", "--verify=cpu", ".")
        self.write("a.cu", kernel(body + " // NOLINT(out-of-bounds)") + host(launch(EXACT)))
        self.expect([], "--verify-all", "--verify=cpu", ".")

    def test_unused_ones_are_reported_on_request_if_that_is_certain(self):
        unused = [
            kernel(GUARD, ACCESS + OURS) + host(),
            "#ifdef __CUDACC__\n" + kernel(GUARD, ACCESS + OURS) + host() + "#endif\n",
            kernel(ACCESS + " // NOLINT(missing-guard, shared-race)") + host(),
        ]
        others = [
            kernel(ACCESS + OURS) + host(launch() + OURS),
            kernel(GUARD, ACCESS + " // NOLINT", "// NOLINT(misc-unused, narrow-index)") + host(),
            kernel(GUARD, "#ifdef OTHER", "b[i + 1] = 1;" + OURS, "#endif") + host(),
        ]
        self.assertEqual(self.flagged(unused + others)[1], [])
        report, flagged = self.flagged(unused + others, "--report-unused-nolint")
        self.assertEqual(flagged, unused)
        self.assertEqual({each["rule"] for each in report["findings"]}, {"unused-nolint"})
        self.assertIn("'shared-race'", report["findings"][-1]["message"])
        self.write("0.cu", '#include "absent.h"\n' + BAD.replace(ACCESS, OURS))
        self.lint("--report-unused-nolint", "0.cu", status=0)
