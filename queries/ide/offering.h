// The candidates of a completion, by kind. Each goes into the answer's symbols, unless its name is there already.
#pragma once

#include "queries/ide/inquiry.h"

typedef struct {
    Inquiry *inquiry;
    Db *db;
    ItemId user; // whose access counts
    bool takes_units;
    Map seen; // names
} Offering;

// Keeps the name from being offered later. False if it was taken.
bool offering_claim(Offering *offering, Symbol name);

void offer_module(Offering *offering, ModuleId module);
// Its fields, variants or members.
void offer_parts(Offering *offering, TypeId type);
void offer_value_members(Offering *offering, TypeId type);
void offer_type_members(Offering *offering, TypeId type);
// The locals at the offset, the parameters, and the members that need no `self.`.
void offer_item_scope(Offering *offering, const FileItem *item, uint32_t offset);
void offer_file_scope(Offering *offering);
void offer_built_ins(Offering *offering);
void offer_attributes(Offering *offering);
// For these two, the next part of a path that begins as `written`.
void offer_c_names(Offering *offering, Text written);
void offer_imports(Offering *offering, Text written);
