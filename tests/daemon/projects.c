// Targets, variants and parameters: what a command chooses, and what each plan then means.
#include "project_fixture.h"

SCRATCH_SUITE(projects);

#define EMPTY_MAIN "fn main() int { return 0 }"

Test(projects, one_build_makes_every_variant) {
    write_project("artifact = \"tt\"\n[build]\nprofile = \"release\"\n", EMPTY_MAIN);
    expect("build --arch arm32 --profile debug", 0, NULL);
    cr_assert(exists("bin/tides/buoy/debug/tt") && !exists("bin/tides/desk"));
    cr_assert_eq(chdir("cmd/tides"), 0);
    expect("build", 0, NULL);
    cr_assert(exists("../../bin/tides/buoy/release/tt") && exists("../../bin/tides/desk/release/tt"));
    expect("build main.sec -o out", 1, "names one file");
    expect("build tides --variant pier", 1, "`buoy` (linux-armv7)");
    expect("build tids", 1, "did you mean `tides`?");
}

Test(projects, a_failure_names_its_variant_and_the_others_are_built) {
    write_project("", "fn main() int { return 5_000_000_000 - 5_000_000_000 }");
    Result result = secc("build");
    cr_assert(result.status == 3 && strstr(result.errors, "variant `buoy`") && !strstr(result.errors, "`desk`"), "%s",
              result.errors);
    cr_assert(exists("bin/tides/desk/debug/tides"));
    write_project("", "fn main() int { return Missing }");
    expect("check", 3, "), variant `buoy`");
    cr_assert_null(strstr(secc("check --fail-fast").errors, "`buoy`"));
}

Test(projects, bad_assembly_names_the_platform_of_its_variant) {
    write_project("", "fn main() int {\n    unsafe { asm \"frobnicate\" }\n    return 0\n}");
    expect("build --variant buoy", 3, "not valid assembly for linux-armv7");
}

Test(projects, a_parameter_is_shaped_like_its_literal) {
    write_project("[parameters]\nn = -3\nrate = 2.50\nlabel = \"x\"\non = true\n",
                  "let Small: int8 := config.n\nlet Half: float := config.rate / 2\n"
                  "fn main() int {\n if config.label == \"y\" || !config.on { return 1 }\n return 0\n}");
    expect_output("eval Small", "-3\n");
    expect_output("eval Half", "1.25\n");
    expect_output("eval config.rate", "2.50\n");
    expect_output("eval config.label --param label=12", "\"12\"\n");
    expect_output("eval config.label --param label='north'", "\"north\"\n");
    expect("check --param n=300", 3, "300 does not fit `int8`");
    expect("check --param n=true", 1, "is an integer");
    expect("check --param lable=a", 1, "did you mean `label`?");
    expect("eval config.lable", 3, "did you mean `label`?");
}

Test(projects, a_declaration_called_config_hides_the_parameters) {
    write_project("[parameters]\nn = 1\n",
                  "type C struct { n: int }\nfn main() int {\n let config := C { n: 7 }\n return config.n\n}");
    expect_status("run", 7);
}

Test(projects, safety_comes_from_the_strongest_place_that_names_it) {
    write_project(
        "variant.buoy.safety = \"unchecked\"\n[build]\nsafety = \"checked\"\n[profile.trial]\nsafety = \"unchecked\"\n",
        "");
    expect_output("eval Compiler.safety_mode() --profile release-fast", "SafetyMode.Checked\n");
    expect_output("eval Compiler.safety_mode() --profile trial", "SafetyMode.Unchecked\n");
    expect_output("eval Compiler.safety_mode() --variant buoy", "SafetyMode.Unchecked\n");
    expect_output("eval Compiler.safety_mode() --variant buoy --safety checked", "SafetyMode.Checked\n");
    expect_output("eval BuildInfo.Current().BuildProfile --profile ReleaseSafe", "\"release-safe\"\n");
    expect("check --profile trail", 1, "did you mean `trial`?");
}

Test(projects, selectors_see_the_board_and_an_inactive_name_lists_its_variants) {
    write_project("", "@target(board: \"b1\")\nfn Pin() int { return 4 }\nfn main() int { return Pin() }");
    write_file(MANIFEST, format("%s[variant.kit]\nos = \"linux\"\narch = \"arm64\"\nboard = \"b1\"\ndevice = \"d1\"\n"
                                "[target.kit]\nkind = \"command\"\nsource = \"cmd/tides\"\nvariants = [\"kit\"]\n",
                                read_file(MANIFEST)));
    expect_output("eval kit Pin()", "4\n");
    expect("check tides", 3, "no variant of `Pin` is active for the variant `buoy` (linux-armv7, checked)");
    expect("run", 1, "name one of `kit`, `tides`");
    write_file("cmd/tides/main.sec",
               "module main\n@target(board: \"b1\", device: \"d2\")\nfn Pin() int { return 4 }\n");
    expect("check kit", 3, "has the device `d1`");
}

Test(projects, noalloc_refuses_only_live_allocation) {
    const char *grow = "fn Grow() int {\n let mut all := list[int] {}\n discard all.Append(1)\n return all[0]\n}\n";
    const char *policy = "variant.buoy.allocation.mode = \"noalloc\"\n";
    write_project(policy, format("%slet Known := Grow()\nfn main() int { return Known }", grow));
    expect("build", 0, NULL);
    write_project(policy, format("%sfn main() int { return Grow() }", grow));
    expect("check --variant desk", 0, NULL);
    expect("check", 3, "`Grow` allocates");
    expect("check", 3, "main.sec:4:");
}

Test(projects, rules_set_the_severity_of_what_is_not_mandatory) {
    const char *source = "enum E { A, B }\nfn F(e: E) int {\n switch e {\n case E.A:\n return 1\n }\n return 0\n}";
    write_project("", source);
    expect("check", 0, "warning[S1014]");
    write_project("[diagnostics.rules]\nS1014 = \"off\"\n", source);
    expect("check", 0, NULL);
    write_project(
        "diagnostics.rules.S1014 = \"error\"\n[diagnostics.rules]\n\"switch.incomplete-enum-coverage\" = \"info\"\n",
        source);
    expect("check", 3, "error[S1014]");
}

Test(projects, a_file_stands_for_its_module_and_the_tree_has_rules) {
    write_project("", EMPTY_MAIN);
    write_file("gauge/one.sec", "module gauge\nlet Top := Other\n");
    write_file("gauge/two.sec", "module gauge\nimport \"math\"\nlet Other := 9\n");
    expect_output("eval gauge/one.sec Top", "9\n");
    expect_output("eval gauge/two.sec math.Sqrt(4g)", "2\n");
    expect("eval gauge BuildInfo.Current()", 3, "S1258");
    write_file("wrong/w.sec", "module main\n");
    expect("check wrong", 3, "directory called `wrong`");
    write_file("internal/i.sec", "module internal\n");
    expect("check internal", 1, "cannot hold source");
    write_file("root.sec", "module other\n");
    expect("check root.sec", 3, "`Tides` for a library");
}

Test(projects, test_runs_all_the_tests_of_the_project) {
    write_project("[parameters]\nn = 3\n", EMPTY_MAIN);
    write_file("cmd/tides/main_test.sec", "module main\ntest \"n\" { testing.ExpectEqual(3, config.n) }\n");
    write_file("tests/far/far_test.sec", "module far\ntest \"away\" {}\n");
    cr_assert_eq(chdir("cmd"), 0);
    expect_output("test", "ok    cmd/tides :: n\nok    tests/far :: away\n2 passed, 0 failed\n");
}

Test(projects, check_takes_inputs_from_several_workspaces) {
    write_file("a/one.sec", "module a\nlet One := Two\n");
    write_file("a/two.sec", "module a\nlet Two := 2\n");
    write_file("a/unnamed.sec", "not Sec");
    write_file("b/bad.sec", "module b\nlet Bad := Missing\n");
    expect("check a/one.sec a/two.sec", 0, NULL);
    Result result = secc("check b a/one.sec");
    const char *first = strstr(result.errors, "--> a/one.sec:2");
    cr_assert(result.status == 3 && first && strstr(first, "--> b/bad.sec:2"), "%s", result.errors);
}

Test(projects, a_target_links_what_its_manifest_names) {
    const char *source = "extern \"C\" fn ilogb(x: float64) int32\nfn main() int { return int(unsafe { ilogb(40g) }) }";
    write_project("variant.desk.link = [\"m\"]\n", source);
    expect_status("run", 5);
    write_project("link = [\"vendor/gone.o\"]\n", source);
    expect("run", 1, "cannot read `vendor/gone.o`");
}
