#include "core/wire/frame.h"
#include "core/wire/launch.h"
#include "core/wire/request.h"

#include <criterion/criterion.h>
#include <elf.h>

static Arena arena;

static void free_arena(void) {
    arena_free(&arena);
}

TestSuite(frames, .fini = free_arena);

Test(frames, a_frame_is_taken_only_once_it_is_whole) {
    TextBuffer out = {.arena = &arena};
    frame_append(&out, FRAME_ERRORS, TEXT("a\0b"));
    Frame frame;
    for (size_t size = 0; size < out.size; size++) {
        cr_assert_eq(frame_take(&(Text){out.bytes, size}, &frame), FRAME_INCOMPLETE);
    }
    frame_append(&out, FRAME_STOPPED, TEXT(""));
    Text input = text_finish(&out);
    cr_assert_eq(frame_take(&input, &frame), FRAME_COMPLETE);
    cr_assert(frame.kind == FRAME_ERRORS && text_equal(frame.payload, TEXT("a\0b")));
    cr_assert_eq(frame_take(&input, &frame), FRAME_COMPLETE);
    cr_assert(frame.kind == FRAME_STOPPED && !frame.payload.size && !input.size);
}

Test(frames, a_large_payload_is_split) {
    TextBuffer out = {.arena = &arena};
    char *bytes = arena_alloc(&arena, FRAME_LARGEST_PAYLOAD + 1);
    bytes[FRAME_LARGEST_PAYLOAD] = 'z';
    frame_append(&out, FRAME_RESULT, (Text){bytes, FRAME_LARGEST_PAYLOAD + 1});
    Text input = text_finish(&out);
    Frame frame;
    cr_assert(frame_take(&input, &frame) == FRAME_COMPLETE && frame.payload.size == FRAME_LARGEST_PAYLOAD);
    cr_assert(frame_take(&input, &frame) == FRAME_COMPLETE && text_equal(frame.payload, TEXT("z")) && !input.size);
}

Test(frames, a_bad_kind_or_size_is_refused_from_the_header) {
    Frame frame;
    cr_assert_eq(frame_take(&TEXT("hello"), &frame), FRAME_MALFORMED);
    cr_assert_eq(frame_take(&TEXT("\0\1\0\x80\0"), &frame), FRAME_MALFORMED);
}

static Text sample_request(void) {
    static const Word ARGUMENTS[] = {"eval", "", "é \n"};
    TextBuffer out = {.arena = &arena};
    request_encode(&out, &(Request){"/here", "/lib", "", "", 0, 0, 027, true, false, .arguments = {ARGUMENTS, 3}},
                   "abc");
    Text input = text_finish(&out);
    Frame frame;
    cr_assert(frame_take(&input, &frame) == FRAME_COMPLETE && frame.kind == FRAME_REQUEST);
    return frame.payload;
}

Test(frames, a_request_arrives_as_it_was_sent) {
    Request request;
    cr_assert(request_decode(&arena, sample_request(), "abc", &request));
    cr_assert_str_eq(request.directory, "/here");
    cr_assert_str_eq(request.library, "/lib");
    cr_assert(request.umask == 027 && request.terminal && !request.color && request.arguments.count == 3);
    cr_assert_str_eq(request.arguments.items[1], "");
    cr_assert_str_eq(request.arguments.items[2], "é \n");
}

Test(frames, a_request_for_another_build_or_cut_short_is_refused) {
    Text payload = sample_request();
    Request request;
    cr_assert_not(request_decode(&arena, payload, "abd", &request));
    size_t fields = (size_t)((const char *)memmem(payload.bytes, payload.size, "eval", 4) - payload.bytes);
    for (size_t size = 0; size < fields; size++) {
        cr_assert_not(request_decode(&arena, (Text){payload.bytes, size}, "abc", &request));
    }
}

Test(frames, the_build_id_is_found_among_a_programs_notes) {
    typedef struct {
        Elf64_Nhdr header;
        char name[4];
        uint8_t content[4];
    } Note;
    typedef struct {
        Elf64_Ehdr header;
        Elf64_Phdr segment;
        Note notes[2];
    } Program;
    Program program = {
        {.e_ident = ELFMAG, .e_phoff = offsetof(Program, segment), .e_phnum = 1},
        {.p_type = PT_NOTE, .p_offset = offsetof(Program, notes), .p_filesz = sizeof program.notes},
        {{{4, 4, NT_GNU_ABI_TAG}, "GNU", {9}}, {{4, 4, NT_GNU_BUILD_ID}, "GNU", {0x01, 0xAB, 0x00, 0xFF}}},
    };
    cr_assert_str_eq(launch_build_id(&arena, (Text){(const char *)&program, sizeof program}), "01ab00ff");
    for (size_t size = 0; size < sizeof program; size++) {
        cr_assert_null(launch_build_id(&arena, (Text){arena_copy(&arena, &program, size), size}));
    }
}
