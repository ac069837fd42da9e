// The model of a source file. A name means what the checker made of it. Where the checker never saw it, as in an
// inactive region, a broken statement, an effect or SkSL, it is looked up in the same tables from the tokens before it.
#pragma once

#include <map>

#include "frontend/editor/model/file_model.h"
#include "frontend/sema/check/check.h"

namespace spvmix::frontend::editor {

class SourceModel final : public FileModel {
public:
    /// `main` says which of the parse's files it is the model of.
    SourceModel(Finder& finder, const Parse& parse, uint16_t main);

    const LexedFile& file() override { return lexed(main_); }
    std::vector<Mention> mentions(std::string_view name) override;
    std::optional<Mention> mentionAt(Position at) override;
    Completions complete(Position at, Directory& directory) override;

    const Parse& parse() const { return parse_; }
    const NameIndex& index() const { return index_; }
    SignatureHelp signatures(Position at);
    /// The declaration with the types that the checker found, where the source does not spell them out.
    std::optional<std::string> typedDeclaration(const Mention& mention);
    std::optional<Entity> typeOf(const Mention& mention);
    std::vector<SourceRange> inactiveRegions() const;

private:
    /// One shader of the file, or the declarations outside any, checked when it is first asked about.
    struct Unit {
        const ast::Shader* shader = nullptr;
        const Node* written = nullptr;  // Null if it stands for the file.
        bool isChecked = false;
        InterfacePtr declared;  // Null if that failed.
        std::unique_ptr<sema::CheckedShader> checked;
        /// By the place and text of a name or a callee. All that a macro expands to has one place.
        std::map<std::pair<uint64_t, std::string_view>, const sema::Expression*> names;
        std::unordered_map<uint64_t, const sema::Expression*> postfixes;  // Calls and indices, by their ends.
        std::unordered_map<uint64_t, const sema::Expression*> outermost;  // By their ends.
        std::unordered_map<uint64_t, const sema::Expression*> locals;     // By the place of the declaration.
    };

    /// What stands before a dot.
    struct Object {
        std::optional<Type> type;
        Primitive outputStream = Primitive::None;
        const Interface* shader = nullptr;
        sema::MemberKinds kinds = 0;  // Those of the shader's members that can follow.
        bool skipsOwn = false;
        std::optional<Entity> aggregate;
        size_t dimensions = 0;  // Of an array around the rest.
    };

    struct MacroDefinition {
        Entity entity;
        const LexedFile* file = nullptr;
        size_t token = 0;
        bool isActive = true;
    };

    // source_model.cpp
    const LexedFile& lexed(uint16_t index);
    void listUnits();
    /// The shader around a place, or else the first that sees the declarations there. Null in SkSL.
    Unit* unitAt(ir::Location location);
    void check(Unit& unit);
    bool isInside(const Unit& unit, ir::Location location) const;
    const sema::Expression* checkedName(const LexedFile& file, size_t i);
    const std::unordered_map<std::string_view, std::vector<MacroDefinition>>& macros();
    std::optional<Entity> findMacro(const Token& name);
    static std::vector<std::string_view> parametersOf(const MacroDefinition& macro);

    // meanings.cpp
    std::optional<Entity> entityAt(const LexedFile& file, size_t i, bool* isDeclaration = nullptr);
    std::optional<Entity> checkedEntity(const sema::Expression& expression, const LexedFile& file, size_t i);
    std::optional<Entity> entityInRole(Role role, const LexedFile& file, size_t i);
    std::vector<Entity> entitiesInDirective(const LexedFile& file, size_t i, bool& isDeclaration);
    std::vector<Entity> expansionsOf(std::string_view name);
    /// Every declaration that the word could mean, the best first.
    std::vector<Entity> lookUp(const LexedFile& file, size_t i);
    std::vector<Entity> lookUpUnqualified(const LexedFile& file, size_t i);
    std::optional<Entity> lookUpGlobal(const LexedFile& file, size_t i);
    std::vector<Entity> templateMembers(ir::Location location);
    std::vector<Entity> effectSlots(ir::Location location);
    void addMentions(const LexedFile& file, size_t i, std::vector<Mention>& mentions);
    Entity withOwner(Entity entity);

    // objects.cpp
    std::optional<Object> objectEndingAt(const LexedFile& file, size_t i);
    std::optional<Object> objectOf(const sema::Expression& expression, const Unit& unit);
    std::optional<Object> objectOf(const Entity& entity);
    std::optional<Object> objectOfType(const Node& type, const Entity& user);
    /// All of them if `name` is empty.
    std::vector<Entity> membersOf(const Object& object, std::string_view name);
    void addFields(const Type& type, std::vector<Entity>& members);

    // completion.cpp
    bool completeInDirective(size_t previous, CompletionList& list);
    bool completeByContext(size_t previous, ir::Location from, CompletionList& list);
    bool completeInSurface(size_t previous, ir::Location from, CompletionList& list);
    bool completeInEffect(size_t previous, ir::Location from, CompletionList& list);
    bool completeOverrides(size_t previous, ir::Location from, CompletionList& list);
    void completeInScope(ir::Location from, CompletionList& list);

    Finder& finder_;
    const Parse& parse_;
    const NameIndex& index_;
    uint16_t main_;
    bool isSksl_;
    std::map<uint16_t, LexedFile> files_;
    std::vector<Unit> units_;
    std::unordered_map<const Node*, size_t> unitOfShader_;
    std::optional<std::unordered_map<std::string_view, std::vector<MacroDefinition>>> macros_;
    std::optional<std::unordered_multimap<std::string_view, Entity>> expansions_;
    uint32_t depth_ = 0;  // Of look-ups that wait for the object before their dot, or for an alias.
};

}  // namespace spvmix::frontend::editor
