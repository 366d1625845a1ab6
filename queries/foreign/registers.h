// The registers that inline assembly may name, on each platform.
#pragma once

#include "core/model/platform.h"

typedef enum { REGISTER_GENERAL, REGISTER_FLOAT, REGISTER_FLAGS, REGISTER_RESERVED } RegisterClass;

typedef struct {
    char name[8]; // the one spelling that the back end is given
    RegisterClass class;
    unsigned widths; // the sum of the widths, in bits, of the values that it takes
    uint64_t cells;  // registers of one class overlap if these do
} MachineRegister;

// False if the platform has no register of this name.
bool machine_register_find(const Platform *platform, const char *name, MachineRegister *found);
