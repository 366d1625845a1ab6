// The linker inside the server: what an edit writes, and that a patched program is the one that LLD would link.
#include "fixture.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PER_FILE = 10, LINES_APART = 10, FEW = 40 };

// Main calls step 0, which adds its amount and calls the next that is present, and so on; main prints the sum.
typedef struct {
    uint32_t amount;
    uint32_t additions; // that it makes of the amount
    uint32_t file;      // those of neighbours never fall
    bool is_present;
} Step;

typedef struct {
    Fixture fixture;
    Step *steps;
    size_t count;
    uint32_t lines_inserted; // at the top of the first file
    unsigned seed;
} Project;

static const char *step_name(Project *project, size_t index) {
    return text_format(&project->fixture.program.arena, "steps.Step%zu", index).bytes;
}

static uint32_t step_line(const Project *project, size_t index) {
    return (uint32_t)index * LINES_APART + 1 + (project->steps[index].file ? 0 : project->lines_inserted);
}

static size_t next_present(const Project *project, size_t index) {
    size_t next = index + 1;
    while (next < project->count && !project->steps[next].is_present) next++;
    return next;
}

static void add_step(Project *project, size_t index) {
    Program *program = &project->fixture.program;
    const Step *step = &project->steps[index];
    Body *body = program_function(program, step_name(project, index), SCALAR_U32);
    body->path = text_format(&program->arena, "steps%u.sec", step->file).bytes;
    body->first_line = step_line(project, index);
    IrReg sum = body_parameter(body, SCALAR_U32);
    IrReg amount = body_constant(body, SCALAR_U32, step->amount);
    body->position = (CodePosition){1, 5};
    for (size_t i = 0; i < step->additions; i++) {
        sum = VALUE(body, SCALAR_U32, IR_ADD, .flags = IR_CHECKED, .a = sum, .b = amount);
    }
    body->position = (CodePosition){2, 5};
    size_t next = next_present(project, index);
    if (next < project->count) sum = body_call(body, step_name(project, next), SCALAR_U32, REGISTERS(sum));
    ADD(body, IR_RETURN, .a = sum);
}

static LowerResult build(Project *project) {
    Program *program = &project->fixture.program;
    while (program->bodies.count &&
           !text_starts_with(program->bodies.items[program->bodies.count - 1]->name, TEXT("runtime."))) {
        program->bodies.count--;
    }
    for (size_t i = 0; i < project->count; i = next_present(project, i)) add_step(project, i);
    Body *main = program_main(program);
    body_await_input(main);
    body_print_value(main, body_call(main, "steps.Step0", SCALAR_U32, REGISTERS(body_constant(main, SCALAR_U32, 0))));
    ADD(main, IR_RETURN);
    return fixture_build(&project->fixture);
}

static Text expected_output(Project *project) {
    uint32_t sum = 0;
    for (size_t i = 0; i < project->count; i = next_present(project, i)) {
        sum += project->steps[i].amount * project->steps[i].additions;
    }
    return text_copy(&project->fixture.program.arena, (Text){(const char *)&sum, sizeof sum});
}

static LowerResult build_and_run(Project *project) {
    LowerResult result = build(project);
    expect_outcome(&project->fixture, fixture_run(&project->fixture, 0), 0, expected_output(project));
    return result;
}

static LowerResult edit(Project *project) {
    project->steps[1].amount++;
    return build_and_run(project);
}

// The first edit makes the spare.
static void begin(Project *project, size_t count) {
    if (platform_host() != platform_named(TEXT("linux-amd64"))) cr_skip_test("LLD links everything on this host");
    *project = (Project){.count = count, .seed = 1};
    fixture_begin(&project->fixture);
    project->steps = ARENA_NEW(&project->fixture.program.arena, Step, count);
    for (size_t i = 0; i < count; i++) project->steps[i] = (Step){1000, 1, (uint32_t)i / PER_FILE, i != 5};
    build_and_run(project);
    edit(project);
}

static struct stat status_of(const char *path) {
    struct stat status;
    cr_assert_eq(stat(path, &status), 0);
    return status;
}

static const char *spare_path(Project *project) {
    const char *folder = project->fixture.options.spare_directory;
    DIR *directory = opendir(folder);
    cr_assert_not_null(directory);
    const char *path = NULL;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] == '.') continue;
        cr_assert_null(path, "there is more than one spare");
        path = text_format(&project->fixture.program.arena, "%s/%s", folder, entry->d_name).bytes;
    }
    closedir(directory);
    cr_assert_not_null(path);
    return path;
}

enum { EDIT_KINDS = 5 };

static void measure_edits(size_t count, uint64_t written[EDIT_KINDS]) {
    Project project;
    begin(&project, count);
    static const uint64_t COMPILED[EDIT_KINDS] = {1, 1, 2, 0, 0};
    for (size_t kind = 0; kind < EDIT_KINDS; kind++) {
        project.steps[3].amount += kind == 0;
        project.steps[3].additions += kind == 1 ? 5 : 0;
        project.steps[5].is_present = kind == 2;
        project.lines_inserted += kind == 4;
        LowerResult result = build_and_run(&project);
        cr_expect_eq(result.functions_compiled, COMPILED[kind], "edit %zu", kind);
        written[kind] = result.bytes_written;
    }
    fixture_end(&project.fixture);
}

Test(patches, changing_growing_adding_removing_and_moving_write_no_more_in_a_larger_program) {
    uint64_t small[EDIT_KINDS];
    uint64_t large[EDIT_KINDS];
    measure_edits(200, small);
    measure_edits(2000, large);
    for (size_t kind = 0; kind < EDIT_KINDS; kind++) {
        cr_expect(large[kind] > 0 && large[kind] <= small[kind] * 3 / 2, "edit %zu wrote %zu bytes, against %zu", kind,
                  (size_t)large[kind], (size_t)small[kind]);
    }
}

static void edit_at_random(Project *project) {
    size_t index = 1 + (size_t)rand_r(&project->seed) % (project->count - 2);
    Step *step = &project->steps[index];
    uint32_t number = (uint32_t)rand_r(&project->seed);
    switch (rand_r(&project->seed) % 6) {
    case 0: step->amount = number % 100000; break;
    case 1: step->additions = 1 + number % 12; break;
    case 2: step->is_present = !step->is_present; break;
    case 3: step->file = step[number % 2 ? 1 : -1].file; break;
    case 4: project->lines_inserted = number % 300; break;
    default:
        for (size_t i = 1; i < project->count - 1; i++) {
            if (project->steps[i].file == step->file) project->steps[i].is_present = number % 2;
        }
    }
}

static Text output_of(Project *project, const char *const *arguments) {
    return process_finish(process_start(arguments), &project->fixture.program.arena).output;
}

static void expect_right_backtrace(Project *project) {
    Arena *arena = &project->fixture.program.arena;
    size_t last = project->count - 1;
    const char *breakpoint =
        text_format(arena, "break steps%u.sec:%u", project->steps[last].file, step_line(project, last) + 1).bytes;
    Text said = output_of(project, (const char *[]){"/usr/bin/gdb", "-nx", "-batch", "-ex",
                                                    "set startup-with-shell off", "-ex", breakpoint, "-ex", "run",
                                                    "-ex", "backtrace", project->fixture.output, NULL});
    for (size_t i = 0; i < project->count; i = next_present(project, i)) {
        expect_contains(said, text_format(arena, " %s () at steps%u.sec:%u\n", step_name(project, i),
                                          project->steps[i].file, step_line(project, i) + (i == last ? 1 : 2))
                                  .bytes);
    }
    expect_contains(said, " in main.main () at main.sec:1\n");
}

// The last step overflows, and its panic reads the Origin.
static void expect_the_panic_that_lld_gives(Project *project) {
    project->steps[project->count - 1].amount = UINT32_MAX;
    build(project);
    Outcome patched = fixture_run(&project->fixture, 0);
    project->fixture.options.always_uses_lld = true;
    cr_expect_eq(build(project).bytes_written, 0);
    expect_outcome(&project->fixture, fixture_run(&project->fixture, 0), PANIC_STATUS, patched.output);
    cr_expect_eq(patched.status, PANIC_STATUS);
}

Test(patches, after_hundreds_the_file_is_bounded_and_gdb_and_panics_are_right) {
    Project project;
    begin(&project, FEW);
    for (size_t i = 0; i < FEW; i++) project.steps[i].additions = 12;
    build(&project);
    off_t largest_program = status_of(project.fixture.output).st_size;
    size_t patched = 0;
    for (size_t i = 0; i < 300; i++) {
        edit_at_random(&project);
        uint64_t written = build_and_run(&project).bytes_written;
        off_t size = status_of(project.fixture.output).st_size;
        patched += written && written < (uint64_t)size / 2;
        cr_assert_leq(size, 2 * largest_program);
    }
    cr_expect_geq(patched, 100);
    if (access("/usr/bin/gdb", X_OK) == 0) expect_right_backtrace(&project);
    // It reads every section from end to end, and says nothing on standard error unless one is malformed.
    Text dump = output_of(&project,
                          (const char *[]){"/usr/bin/readelf", "--all", "--debug-dump", project.fixture.output, NULL});
    expect_contains(dump, "DW_TAG_subprogram");
    cr_expect_not(text_contains(dump, "readelf: "), "%.300s", strstr(dump.bytes, "readelf: "));
    expect_the_panic_that_lld_gives(&project);
    fixture_end(&project.fixture);
}

Test(patches, a_program_that_is_running_from_the_spare_is_not_disturbed) {
    Project project;
    begin(&project, FEW);
    Text expected = expected_output(&project);
    Process old = process_start((const char *[]){project.fixture.output, NULL});
    for (size_t i = 0; i < 4; i++) edit(&project);
    expect_outcome(&project.fixture, process_finish(old, &project.fixture.program.arena), 0, expected);
    fixture_end(&project.fixture);
}

Test(patches, an_old_output_that_is_open_or_has_a_second_name_keeps_its_bytes) {
    Project project;
    begin(&project, FEW);
    Arena *arena = &project.fixture.program.arena;
    const char *saved = text_format(arena, "%s/saved", project.fixture.directory).bytes;
    for (int is_linked = 0; is_linked < 2; is_linked++) {
        Text before = fixture_read_output(&project.fixture);
        cr_assert(!is_linked || link(project.fixture.output, saved) == 0);
        int file = is_linked ? -1 : open(project.fixture.output, O_RDONLY | O_CLOEXEC);
        for (size_t i = 0; i < 3; i++) edit(&project);
        if (is_linked) file = open(saved, O_RDONLY | O_CLOEXEC);
        char *after = arena_alloc(arena, before.size);
        cr_assert_eq(read(file, after, before.size), (ssize_t)before.size);
        cr_expect(text_equal(before, (Text){after, before.size}));
        close(file);
    }
    unlink(saved);
    fixture_end(&project.fixture);
}

static void spoil(const char *path) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    cr_assert_eq(pwrite(file, "junk", 4, 0), 4);
    close(file);
}

Test(patches, an_altered_or_deleted_spare_or_output_is_written_anew) {
    Project project;
    begin(&project, FEW);
    for (int fault = 0; fault < 4; fault++) {
        const char *path = fault % 2 ? project.fixture.output : spare_path(&project);
        if (fault < 2) {
            spoil(path);
        } else {
            cr_assert_eq(unlink(path), 0);
        }
        uint64_t whole = edit(&project).bytes_written;
        edit(&project);
        cr_expect_lt(edit(&project).bytes_written, whole / 4);
    }
    fixture_end(&project.fixture);
}

Test(patches, without_a_usable_spare_directory_nothing_is_left_beside_the_output) {
    Project project;
    begin(&project, FEW);
    const char *usable = project.fixture.options.spare_directory;
    lower_forget_outputs(project.fixture.backend);
    project.fixture.options.spare_directory = "/dev/null/spare";
    for (size_t i = 0; i < 3; i++) cr_expect_eq(edit(&project).functions_compiled, 1);
    cr_expect_eq(build(&project).bytes_written, 0);
    project.fixture.options.spare_directory = usable;
    fixture_end(&project.fixture);
}

Test(patches, without_a_spare_directory_the_bytes_do_not_depend_on_history) {
    Project project;
    begin(&project, FEW);
    const char *spare_directory = project.fixture.options.spare_directory;
    project.fixture.options.spare_directory = NULL;
    build(&project);
    Text first = fixture_read_output(&project.fixture);
    project.steps[2].additions += 9;
    build_and_run(&project);
    project.steps[2].additions -= 9;
    build(&project);
    cr_expect(text_equal(first, fixture_read_output(&project.fixture)));
    project.fixture.options.spare_directory = spare_directory;
    fixture_end(&project.fixture);
}

Test(patches, the_last_executable_is_still_patched_when_memory_is_short) {
    Project project;
    begin(&project, FEW);
    size_t held = lower_bytes_held(project.fixture.backend);
    lower_limit_memory(project.fixture.backend, 0);
    cr_expect_lt(lower_bytes_held(project.fixture.backend), held);
    LowerResult result = edit(&project);
    cr_expect(result.functions_compiled == 1 && result.bytes_written < 4096);
    fixture_end(&project.fixture);
}
