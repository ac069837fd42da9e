// Turns ANTLR's contexts into our syntax tree. It is given only contexts that parsed, after repairs if need be.
#pragma once

#include "frontend/source/reporter.h"
#include "frontend/syntax/antlr/token_stream.h"
#include "frontend/syntax/node_factory.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend {

[[noreturn]] void reportTooDeep(ir::Location location, Reporter& reporter);

/// A method named like a rule gives null for a null context.
class TreeBuilder {
public:
    TreeBuilder(Parse& parse, Reporter& reporter)
        : factory_(parse.arena), errorNodes_(parse.errorNodes), reporter_(reporter) {}

    ast::File file(const Grammar::FileContext& context);

private:
    using Node = ast::Node;
    using NodeList = ast::NodeList;
    using AttributeGroups = std::vector<Grammar::AttributeGroupContext*>;
    using Sizes = std::vector<Grammar::SizeContext*>;

    /// What the variables of one declaration share.
    struct Specifier {
        NodeList attributes;
        uint32_t modifiers = 0;
        const Node* type = nullptr;
        const Sizes* sizes = nullptr;  // Of `float[2] a`.
        ast::Kind kind = ast::Kind::Variable;
        bool isLocal = false;
        const antlr4::Token* start = nullptr;
    };

    // build_declarations.cpp
    /// Refuses a tree deeper than ast::kMaxDepth.
    const Node* checked(const Node* root);
    /// Appends an Error for each name, or one without a name.
    void broken(const Grammar::BrokenContext& context, NodeList& output);
    ir::Hash hashInScope(const Grammar::ItemContext& context) const;
    void item(const Grammar::ItemContext& context, ast::File& file);
    void fileDeclaration(const Grammar::ItemContext& context, ast::File& file);
    /// The list `earlier` with a `using` line added, which stands in the current enclosure.
    const ast::UsingDirective* withUsing(const Grammar::DottedNameContext& used, bool isLocal,
                                         const ast::UsingDirective* earlier);
    /// Puts the nodes of a function such as `A::f` into the namespace that its name has.
    void enterSpaceOf(const Token& name);
    Node* shader(const Grammar::ShaderContext& context, const AttributeGroups& groups);
    NodeList members(const std::vector<Grammar::MemberContext*>& contexts);
    Node* block(const Grammar::BlockContext& context, const AttributeGroups& groups);
    void declaration(const Grammar::DeclarationContext& context, Specifier specifier, NodeList& output);
    void declarators(const Grammar::DeclarationContext& context, const Specifier& specifier, NodeList& output);
    const Node* typeSpecifier(const Grammar::DeclarationContext& context, const Specifier& specifier, NodeList& output);
    Node* function(const antlr4::Token* name, const Grammar::FunctionContext& context, const Specifier& specifier);
    const Node* parameters(const std::vector<Grammar::ParameterContext*>& contexts);
    const Node* variable(const antlr4::Token* name, const Grammar::VariableContext* context,
                         const Specifier& specifier);
    const Node* fieldBindings(const Grammar::VariableContext& context);
    const Node* stateBlock(const Grammar::VariableContext& context);
    const Node* bindings(const std::vector<Grammar::BindingContext*>& contexts);
    NodeList attributes(const AttributeGroups& groups);
    const Node* types(const std::vector<Grammar::TypeContext*>& contexts);

    // build_types.cpp
    Node* structure(const Grammar::StructureContext& context, const NodeList& attributes);
    Node* enumeration(const Grammar::EnumerationContext& context, const NodeList& attributes);
    const Node* templated(std::span<Grammar::TemplateHeaderContext* const> headers, const Node* declaration,
                          const Grammar::GenericArgumentsContext* specialised);
    Node* withChild(const Node& node, size_t index, const Node* child);
    bool moveIntoStruct(NodeList& siblings, std::span<antlr4::Token* const> path, const Node* definition);

    // build_clauses.cpp
    const Node* keyword(const Grammar::KeywordContext& context);
    NodeList clauses(const std::vector<Grammar::ClauseContext*>& contexts);
    const Node* clause(const Grammar::ClauseContext* context);
    Node* bareClause(const Grammar::ClauseContext& context);
    Node* stepOrEntry(const Grammar::ClauseContext& context);
    Node* step(const Grammar::InvocationContext& context);
    NodeList words(const std::vector<Grammar::WordsContext*>& contexts);

    // build_code.cpp
    const Node* compound(const Grammar::CompoundContext* context);
    NodeList statements(const std::vector<Grammar::StatementContext*>& contexts);
    const Node* statement(const Grammar::StatementContext* context);
    Node* bareStatement(const Grammar::StatementContext& context);
    Node* localDeclaration(const Grammar::DeclarationContext& context);
    Node* control(const Grammar::ControlContext& context);
    Node* mixin(const Grammar::MixinStatementContext& context);
    const Node* initialiser(const Grammar::InitialiserContext* context);
    const Node* expression(const Grammar::ExpressionContext* context);
    const Node* expressionList(const Grammar::ExpressionListContext* context);
    void appendExpressions(const std::vector<Grammar::ExpressionContext*>& contexts, NodeList& output);
    const Node* binaryRun(const Node* first, std::span<const ast::Term> terms);
    const Node* operand(const Grammar::OperandContext* context);
    const Node* atom(const Grammar::OperandContext& context);
    const Node* number(const Token& token);
    Node* postfix(const Node* object, const Grammar::PostfixContext& context);
    const Node* type(const Grammar::TypeContext& context);
    Node* name(const antlr4::Token* token, const Grammar::GenericArgumentsContext* arguments, uint32_t modifiers);
    const Node* nestedIn(const Node* outer, const std::vector<Grammar::NestedNameContext*>& contexts);
    Node* member(const Node* object, const antlr4::Token* token, const Grammar::GenericArgumentsContext* arguments);
    void appendSizes(const Sizes& contexts, NodeList& output);

    /// Located at the token, whose text it has.
    Node* named(ast::Kind kind, const antlr4::Token* token, std::initializer_list<const Node*> children = {}) {
        return factory_.make(kind, ours(token).location, ours(token).text, children);
    }
    Node* named(ast::Kind kind, const antlr4::Token* token, const NodeList& children) {
        return factory_.make(kind, ours(token).location, ours(token).text, children);
    }

    /// Widens the node's range to the tokens of the context.
    static Node* spanning(const antlr4::ParserRuleContext& context, Node* node) {
        return spanning(context.start, context.stop, node);
    }
    static Node* spanning(const antlr4::Token* first, const antlr4::Token* last, Node* node) {
        ast::extendRange(*node, ours(first).location);
        ast::extendRange(*node, ours(last).location);
        return node;
    }

    Node* errorNode(ir::Location location, std::string_view name = {}, ast::Nodes children = {}) {
        errorNodes_.push_back(location);
        return factory_.make(ast::Kind::Error, location, name, children);
    }
    /// Reports text that the grammar takes and the language does not, and returns the Error that stands for it.
    Node* refuse(ir::Location location, std::string message, std::string_view name = {}) {
        reporter_.tryError(syntax_codes::kSyntax, location, std::move(message));
        return errorNode(location, name);
    }

    ast::NodeFactory factory_;
    std::vector<ir::Location>& errorNodes_;
    Reporter& reporter_;
    ir::Hash declarationsHash_ = 0;
    std::string space_;  // The namespace being read, as `ast::SurfaceDecl` has it.
    std::string scope_;  // The same namespace, as an Enclosure has it.
    const ast::UsingDirective* usings_ = nullptr;
    size_t repeatedTokens_ = 0;
};

uint32_t flagsOf(const std::vector<antlr4::Token*>& modifiers);
std::string joined(const std::vector<antlr4::Token*>& parts, std::string_view separator);

}  // namespace spvmix::frontend
