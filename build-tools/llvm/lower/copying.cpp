#include "llvm/lower/copying.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>

using namespace llvm;

static GlobalObject *declare_copy(Module &into, const GlobalObject &original)
{
    // clang numbers its strings through the whole file.
    const StringRef name = original.getName().take_front(4) == ".str" ? ".str" : original.getName();
    if (const auto *function = dyn_cast<Function>(&original)) {
        auto *copy = Function::Create(function->getFunctionType(), function->getLinkage(), function->getAddressSpace(),
                                      name, &into);
        copy->copyAttributesFrom(function);
        return copy;
    }
    const auto &variable = cast<GlobalVariable>(original);
    auto *copy = new GlobalVariable(into, variable.getValueType(), variable.isConstant(), variable.getLinkage(),
                                    nullptr, name, nullptr, variable.getThreadLocalMode(), variable.getAddressSpace());
    copy->copyAttributesFrom(&variable);
    return copy;
}

static void define_copy(const GlobalObject &original, ValueToValueMapTy &copies)
{
    if (const auto *variable = dyn_cast<GlobalVariable>(&original)) {
        cast<GlobalVariable>(copies[variable])->setInitializer(MapValue(variable->getInitializer(), copies));
        return;
    }
    const auto &function = cast<Function>(original);
    auto *copy = cast<Function>(copies[&function]);
    for (const Argument &argument : function.args())
        copies[&argument] = copy->getArg(argument.getArgNo());
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(copy, &function, copies, CloneFunctionChangeType::DifferentModule, returns);
}

// An annotation, such as NVPTX's of a kernel, starts with the symbol that it is about.
static const GlobalValue *subject_of(const MDNode &node)
{
    return node.getNumOperands() ? mdconst::dyn_extract_or_null<GlobalValue>(node.getOperand(0)) : nullptr;
}

LLVMModuleRef copy_kernels(LLVMModuleRef from, const LLVMValueRef *kernels, size_t kernel_count,
                           const LLVMValueRef *reached, size_t reached_count)
{
    const Module &program = *unwrap(from);
    auto *slice = new Module("", program.getContext());
    slice->setDataLayout(program.getDataLayout());
    slice->setTargetTriple(program.getTargetTriple());
    slice->setModuleInlineAsm(program.getModuleInlineAsm());
    SmallPtrSet<const Value *, 4> own;
    for (size_t i = 0; i < kernel_count; i++)
        own.insert(unwrap(kernels[i]));
    SetVector<const GlobalObject *> originals;
    for (size_t i = 0; i < reached_count; i++)
        originals.insert(unwrap<GlobalObject>(reached[i]));

    ValueToValueMapTy copies;
    for (const GlobalObject *original : originals)
        copies[original] = declare_copy(*slice, *original);
    for (const GlobalObject *original : originals) {
        if (original->isDeclaration())
            continue;
        define_copy(*original, copies);
        if (own.contains(original) || !original->hasLocalLinkage())
            cast<GlobalObject>(copies[original])
                ->setLinkage(own.contains(original) ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    }
    // Copying the functions has listed the compile units that they need.
    NamedMDNode *units = slice->getOrInsertNamedMetadata("llvm.dbg.cu");
    for (const NamedMDNode &list : program.named_metadata())
        for (const MDNode *node : list.operands())
            if (const GlobalValue *subject = subject_of(*node);
                subject ? own.contains(subject) : list.getName() != units->getName())
                slice->getOrInsertNamedMetadata(list.getName())->addOperand(MapMetadata(node, copies));
    if (!units->getNumOperands())
        units->eraseFromParent();
    return wrap(slice);
}

static bool are_alike(const GlobalObject &first, const GlobalObject &second, GlobalNumberState &numbers)
{
    if (first.getValueID() != second.getValueID() || first.getType() != second.getType() ||
        first.getAlign() != second.getAlign())
        return false;
    if (isa<Function>(first))
        return FunctionComparator(&cast<Function>(first), &cast<Function>(second), &numbers).compare() == 0;
    const auto &a = cast<GlobalVariable>(first), &b = cast<GlobalVariable>(second);
    return a.isConstant() && b.isConstant() && a.getInitializer() == b.getInitializer();
}

// The linker has told copies of one helper or table apart by adding ".N". Returns whether any were merged.
static bool merge_copies(Module &module)
{
    GlobalNumberState numbers;
    StringMap<SmallVector<GlobalObject *>> namesakes;
    SmallVector<GlobalObject *> merged;
    for (GlobalObject &object : module.global_objects()) {
        if (!object.hasLocalLinkage())
            continue;
        auto &kept = namesakes[object.getName().rtrim(".0123456789")];
        auto *twin = find_if(kept, [&](const GlobalObject *other) { return are_alike(*other, object, numbers); });
        if (twin == kept.end()) {
            kept.push_back(&object);
        } else {
            object.replaceAllUsesWith(*twin);
            merged.push_back(&object);
        }
    }
    for (GlobalObject *object : merged)
        object->eraseFromParent();
    return !merged.empty();
}

LLVMModuleRef join_modules(const LLVMModuleRef *modules, size_t count)
{
    Module &whole = *unwrap(modules[0]);
    Linker linker(whole);
    for (size_t i = 1; i < count; i++)
        if (linker.linkInModule(std::unique_ptr<Module>(unwrap(modules[i]))))
            return nullptr;
    for (NamedMDNode &list : whole.named_metadata()) {
        const SetVector<MDNode *> distinct(list.op_begin(), list.op_end());
        list.clearOperands();
        for (MDNode *node : distinct)
            list.addOperand(node);
    }
    while (merge_copies(whole))
        continue;
    return modules[0];
}
