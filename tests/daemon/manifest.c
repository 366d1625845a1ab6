// What is wrong with a manifest, and where.
#include "project_fixture.h"

SCRATCH_SUITE(manifest);

#define VARIANT "[variant.v]\nos = \"linux\"\narch = \"amd64\"\n"
#define TARGET VARIANT "[target.t]\nkind = \"command\"\nsource = \".\"\nvariants = [\"v\"]\n"

Test(manifest, each_mistake_is_one_error_on_its_line) {
    static const struct {
        const char *tail; // from line 10
        int line;
        const char *mention;
    } CASES[] = {
        {"[build\n", 10, "not TOML"},
        {"major = 3\n", 10, "not TOML"},
        {"[biuld]\n", 10, "did you mean `build`?"},
        {"[build]\nprofil = \"debug\"\n", 11, "did you mean `profile`?"},
        {"[build]\nprofile = \"quick\"\n", 11, "no profile `quick`"},
        {"[build]\nsafety = \"off\"\n", 11, "`checked`, `unchecked`"},
        {"[build]\nbounds_checks = false\n", 11, "safety"},
        {"userdefined = \"-x\"\n", 10, "userdefined"},
        {"[cte]\nsteps = -1\n", 11, "negative"},
        {"[cte]\nsteps = \"many\"\n", 11, "must be an integer, not a string"},
        {"[parameters]\nsizes = [1]\n", 11, "cannot be an array"},
        {"[parameters]\nratio = nan\n", 11, "finite"},
        {"[variant.Desk]\n", 10, "name of a variant"},
        {"[variant.v]\nos = \"linux\"\n", 10, "needs the key `arch`"},
        {"[variant.v]\nos = \"linux\"\narhc = \"amd64\"\n", 12, "did you mean `arch`?"},
        {"[variant.v]\nos = \"darwin\"\narch = \"amd64\"\n", 11, "no platform `darwin-amd64`"},
        {VARIANT "cpu = \"cortex-m4\"\n", 13, "not a processor"},
        {VARIANT "parameters.depht = 1\n[parameters]\ndepth = 1\n", 13, "did you mean `depth`?"},
        {VARIANT "parameters.depth = true\n[parameters]\ndepth = 1\n", 13, "cannot become a boolean"},
        {VARIANT "allocation = { mode = \"noalloc\", provider = \"p\" }\n", 13, "no provider"},
        {"[target.t]\nkind = \"command\"\nsource = \".\"\nvariants = []\n", 13, "at least one"},
        {"[target.t]\nkind = \"command\"\nsource = \".\"\nvariants = [\"w\"]\n", 13, "[variant.w]"},
        {VARIANT "[target.t]\nkind = \"command\"\nsource = \"../x\"\nvariants = [\"v\"]\n", 15, "`source`"},
        {TARGET "artifact = \"../t\"\n", 17, "`artifact`"},
        {TARGET "[target.t.variant.v]\nkind = \"library\"\n", 18, "unknown key `kind`"},
        {TARGET "[target.t.variant.w]\n", 17, "not among the variants"},
        {TARGET "version.format = \"[patch]\"\n", 17, "`[patch]`"},
        {TARGET "version.format = \"[userdefined]\"\n", 17, "no value"},
        {TARGET "[target.t.build_counter]\nenabled = true\n", 17, "[target.t.version]"},
        {"[diagnostics.rules]\nS3001 = \"off\"\n", 11, "mandatory"},
        {"[diagnostics.rules]\n\"switch.incomplete-enum-coverag\" = \"off\"\n", 11, "did you mean"},
    };
    write_file("main.sec", program_returning("0"));
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        write_file(MANIFEST, format(PROJECT_HEAD "%s", CASES[i].tail));
        Result result = secc("check");
        const char *first = strstr(result.errors, "error[B1101]");
        cr_expect(result.status == 1 && first && !strstr(first + 1, "error[") && strstr(first, CASES[i].mention) &&
                      strstr(first, format(MANIFEST ":%d:", CASES[i].line)),
                  "%s\n%s", CASES[i].tail, result.errors);
    }
}

Test(manifest, an_empty_one_lacks_its_required_tables) {
    write_file(MANIFEST, "");
    expect("check", 1, "needs the table `[version]`");
}

Test(manifest, places_count_characters_after_a_bom_and_crlf) {
    write_file(MANIFEST, "\xEF\xBB\xBF[project]\r\nuuid = \"x\"\r\nname = \"\xC3\xA9\xC3\xA9\"\r\n"
                         "[cte]\r\n\"\xC3\xA9\" = 1\r\n[build]\r\nbackend = [\"\xC3\xA9\",\r\n]\r\nstrip = 1");
    expect("check", 1, MANIFEST ":9:9");
    expect("check", 1, MANIFEST ":5:1");
}

Test(manifest, an_edit_is_noticed) {
    write_project("[parameters]\nlevel = 1\n", "fn main() int { return config.level }");
    expect_status("run", 1);
    write_project("[parameters]\nlevel = 2\n", "fn main() int { return config.level }");
    expect_status("run", 2);
    write_project("[parameters]\nlevel = \n", "fn main() int { return config.level }");
    expect("run", 1, "not TOML");
    cr_assert_eq(unlink(MANIFEST), 0);
    expect("run cmd/tides", 3, "no parameter `level`");
}

Test(manifest, a_project_cannot_hold_another) {
    write_project("", "import \"inner/part\"\nfn main() int { return 0 }");
    write_file("inner/part/part.sec", "module part\n");
    expect("check", 0, NULL);
    write_file("inner/" MANIFEST, PROJECT_HEAD);
    expect("check", 1, "manifest of its own");
    expect("check inner/part", 1, "second manifest");
}
