// The numbers of DWARF 4 that the back end reads and writes.
#pragma once

enum { DWARF_VERSION = 4 };

enum {
    DW_LNS_extended,
    DW_LNS_copy,
    DW_LNS_advance_pc,
    DW_LNS_advance_line,
    DW_LNS_set_file,
    DW_LNS_set_column,
    DW_LNS_negate_stmt,
    DW_LNS_set_basic_block,
    DW_LNS_const_add_pc,
    DW_LNS_fixed_advance_pc,
    DW_LNS_set_prologue_end,
    DW_LNS_set_epilogue_begin,
    DW_LNS_set_isa,
};

enum { DW_LNE_end_sequence = 1, DW_LNE_set_address = 2 };
enum { DW_TAG_lexical_block = 0x0B, DW_TAG_compile_unit = 0x11, DW_TAG_subprogram = 0x2E };
enum { DW_LANG_C99 = 0x0C };

enum {
    DW_AT_name = 0x03,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_language = 0x13,
    DW_AT_comp_dir = 0x1B,
    DW_AT_producer = 0x25,
    DW_AT_decl_file = 0x3A,
    DW_AT_decl_line = 0x3B,
    DW_AT_external = 0x3F,
    DW_AT_ranges = 0x55,
    DW_AT_description = 0x5A,
};

enum {
    DW_FORM_addr = 0x01,
    DW_FORM_block4 = 0x04,
    DW_FORM_string = 0x08,
    DW_FORM_udata = 0x0F,
    DW_FORM_sec_offset = 0x17,
    DW_FORM_flag_present = 0x19,
};

// In place of the pointer to its common entry, this marks a frame entry as being one.
#define DW_CIE_ID 0xFFFFFFFFU
