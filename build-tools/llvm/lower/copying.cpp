#include "llvm/lower/copying.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>

using namespace llvm;

static GlobalValue *declare_copy(Module &into, const GlobalValue &original)
{
    // clang numbers its strings through the whole file.
    const StringRef name = original.getName().take_front(4) == ".str" ? ".str" : original.getName();
    if (const auto *function = dyn_cast<Function>(&original)) {
        auto *copy = Function::Create(function->getFunctionType(), function->getLinkage(), function->getAddressSpace(),
                                      name, &into);
        copy->copyAttributesFrom(function);
        return copy;
    }
    if (isa<GlobalAlias>(original))
        return GlobalAlias::create(original.getValueType(), original.getAddressSpace(), original.getLinkage(), name,
                                   &into);
    const auto &variable = cast<GlobalVariable>(original);
    auto *copy = new GlobalVariable(into, variable.getValueType(), variable.isConstant(), variable.getLinkage(),
                                    nullptr, name, nullptr, variable.getThreadLocalMode(), variable.getAddressSpace());
    copy->copyAttributesFrom(&variable);
    return copy;
}

static void define_copy(const GlobalValue &original, ValueToValueMapTy &copies)
{
    if (const auto *alias = dyn_cast<GlobalAlias>(&original)) {
        cast<GlobalAlias>(copies[alias])->setAliasee(MapValue(alias->getAliasee(), copies));
        return;
    }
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

static void add_symbols_in(Value *value, SetVector<GlobalValue *> &symbols)
{
    if (auto *symbol = dyn_cast<GlobalValue>(value))
        symbols.insert(symbol);
    else if (auto *constant = dyn_cast<Constant>(value))
        for (Value *operand : constant->operands())
            add_symbols_in(operand, symbols);
}

// A new module of these symbols and all that they use. What was external gets the given linkage. NULL if a function
// that had not been read yet cannot be.
static Module *copy_closure(const Module &from, SetVector<GlobalValue *> symbols, GlobalValue::LinkageTypes linkage,
                            ValueToValueMapTy &copies)
{
    for (size_t done = 0; done < symbols.size(); done++) {
        if (errorToBool(symbols[done]->materialize()))
            return nullptr;
        if (auto *function = dyn_cast<Function>(symbols[done])) {
            for (Instruction &instruction : instructions(function))
                for (Value *operand : instruction.operands())
                    add_symbols_in(operand, symbols);
        } else if (!symbols[done]->isDeclaration()) {
            add_symbols_in(symbols[done]->getOperand(0), symbols);
        }
    }
    auto *copy = new Module("", from.getContext());
    for (const GlobalValue *symbol : symbols)
        copies[symbol] = declare_copy(*copy, *symbol);
    for (const GlobalValue *symbol : symbols) {
        if (symbol->isDeclaration())
            continue;
        define_copy(*symbol, copies);
        if (!symbol->hasLocalLinkage())
            cast<GlobalValue>(copies[symbol])->setLinkage(linkage);
    }
    // Copying functions lists the compile units that they need, even if that is none.
    if (NamedMDNode *units = copy->getNamedMetadata("llvm.dbg.cu"); units && !units->getNumOperands())
        units->eraseFromParent();
    return copy;
}

// An annotation, such as NVPTX's of a kernel, starts with the symbol that it is about.
static GlobalValue *subject_of(const MDNode &node)
{
    return node.getNumOperands() ? mdconst::dyn_extract_or_null<GlobalValue>(node.getOperand(0)) : nullptr;
}

LLVMModuleRef copy_kernels(LLVMModuleRef from, const LLVMValueRef *kernels, size_t count)
{
    const Module &program = *unwrap(from);
    SetVector<GlobalValue *> own;
    for (size_t i = 0; i < count; i++)
        own.insert(unwrap<GlobalValue>(kernels[i]));
    ValueToValueMapTy copies;
    Module *slice = copy_closure(program, own, GlobalValue::InternalLinkage, copies);
    slice->setDataLayout(program.getDataLayout());
    slice->setTargetTriple(program.getTargetTriple());
    slice->setModuleInlineAsm(program.getModuleInlineAsm());
    for (const GlobalValue *kernel : own)
        cast<GlobalValue>(copies[kernel])->setLinkage(GlobalValue::ExternalLinkage);
    for (const NamedMDNode &list : program.named_metadata())
        for (const MDNode *node : list.operands())
            if (GlobalValue *subject = subject_of(*node);
                subject ? own.contains(subject) : list.getName() != "llvm.dbg.cu")
                slice->getOrInsertNamedMetadata(list.getName())->addOperand(MapMetadata(node, copies));
    return wrap(slice);
}

static SetVector<GlobalValue *> wanted_from(const Module &library, const Module &user)
{
    SetVector<GlobalValue *> wanted;
    for (const GlobalValue &symbol : user.global_values()) {
        GlobalValue *offered = symbol.isDeclaration() ? library.getNamedValue(symbol.getName()) : nullptr;
        if (offered && !offered->isDeclaration() && !offered->hasLocalLinkage())
            wanted.insert(offered);
    }
    return wanted;
}

bool supplies_any(LLVMModuleRef library, LLVMModuleRef user)
{
    return !wanted_from(*unwrap(library), *unwrap(user)).empty();
}

bool link_from_library(LLVMModuleRef library, LLVMModuleRef user)
{
    Module &into = *unwrap(user);
    ValueToValueMapTy copies;
    std::unique_ptr<Module> excerpt(
        copy_closure(*unwrap(library), wanted_from(*unwrap(library), into), GlobalValue::LinkOnceODRLinkage, copies));
    if (!excerpt)
        return false;
    copies.clear();
    excerpt->setDataLayout(into.getDataLayout());
    excerpt->setTargetTriple(into.getTargetTriple());
    return !Linker::linkModules(into, std::move(excerpt));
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
