// What the tool does with signatures (format/signature.h): merging, printing, and turning them to and from JSON.
#ifndef BUNDLE_SIGNATURE_H
#define BUNDLE_SIGNATURE_H

#include "bundle/records.h"
#include "format/signature.h"
#include "support/json.h"

// Whether the names and layouts are the same, wherever they were declared.
bool types_same(const clb_type *a, const clb_type *b);
// Adds a kernel to a variant's list, which started empty. If the list has it with another signature, returns what
// differs.
const char *signature_merge(clb_variant *variant, const clb_signature *found);
// A kernel's signature as OpenCL C would spell it.
const char *signature_text(const clb_signature *kernel);

// Reads a kernel as clbake-describe reports it. False if a field is missing or is not what it should be.
bool signature_decode(clb_signature *kernel, const cJSON *described);
// Reads the signatures part of a bundle of format 1, which has its kernels in the same shape.
bool signatures_decode(clb_signatures *signatures, const cJSON *stored);
// The arguments, in that shape again.
cJSON *arguments_json(const clb_signature *kernel);

// As JSON and messages spell them: "buffer"; "global const".
const char *argument_kind_name(const clb_argument *argument);
const char *argument_access_name(const clb_argument *argument);

#endif
