#include "project_fixture.h"

#include "core/model/platform.h"

void write_project(const char *more, const char *source) {
    write_file(MANIFEST,
               format(PROJECT_HEAD
                      "[variant.desk]\nos = \"linux\"\narch = \"%s\"\n"
                      "[variant.buoy]\nos = \"linux\"\narch = \"arm32\"\n"
                      "[target.tides]\nkind = \"command\"\nsource = \"cmd/tides\"\nvariants = [\"desk\", \"buoy\"]\n%s",
                      platform_host()->arch, more));
    write_file("cmd/tides/main.sec", format("module main\n%s\n", source));
}

void expect_status(const char *arguments, int status) {
    Result result = secc(arguments);
    cr_assert_eq(result.status, status, "secc %s: %d\n%s", arguments, result.status, result.errors);
}

bool exists(const char *path) {
    return access(path, F_OK) == 0;
}
