// SDSL, with the HLSL inside it and the effect language.
//
// There is no lexer: the tokens are the preprocessor's. On the way here frontend/syntax/classifier.cpp settles what
// would need unbounded lookahead. It marks the words that are keywords where they stand, the name that starts a
// declaration (TypeName), the '(' of a cast and the brackets of generic arguments. So one token decides everything but
// a dangling 'else', and ANTLR generates switches in place of its adaptive prediction, which is slow to warm up.
//
// The parser stops at the first error. frontend/syntax/repair.cpp then mends the tokens, and the parser starts again. A
// repair writes Missing where an operand or a type should be, and 'broken' for a whole declaration, statement or clause.
//
// The tree builder reads labels only, which spares ANTLR a node for each token.
parser grammar SdslParser;

options { tokenVocab = SdslTokens; }

// Call it before asking which tokens are expected. cmake/DeferParserTables.cmake defines it.
@members { static void loadStateMachine(); }

file : items+=item* EOF ;

broken : BrokenOpen names+=Identifier* BrokenClose ;

// Declarations

item
    : isNamespace='namespace' space=dottedName? (';' | open='{' items+=item* '}')
    | 'using' 'namespace'? used=dottedName ('=' dottedName)? ';'
    | asClauses=clauses
    | attributes+=attributeGroup* (asShader=shader | asEffect=effect | asParams=params | asBlock=block | asDeclaration=declaration)
    | ';'
    ;

shader
    : ('shader' | stage=Section? isBlock='block') name=Identifier
      (GenericOpen (parameters+=parameter (',' parameters+=parameter)*)? GenericClose)?
      (':' bases+=type (',' bases+=type)*)?
      '{' members+=member* '}'
    ;

member : attributes+=attributeGroup* (asBlock=block | asDeclaration=declaration) | asKeyword=keyword | ';' ;

block : ('cbuffer' | 'tbuffer' | 'rgroup') name=dottedName? bindings+=binding* '{' members+=member* '}' ;

declaration
    : (headers+=templateHeader attributes+=attributeGroup*)* (modifiers+=Modifier | isTypedef='typedef')*
      ( asStruct=structure | asEnum=enumeration
      | typeName=TypeName ('.' typeName=Identifier)* arguments=genericArguments? nested+=nestedName* sizes+=size* )
      modifiers+=Modifier*
      ( name=Identifier specialised=genericArguments? inner+=nestedName*
        (asFunction=function | first=variable (',' names+=Identifier others+=variable)* ';')
      | ';' )
    | asBroken=broken
    ;

templateHeader : TemplateHeader GenericOpen (parameters+=parameter (',' parameters+=parameter)*)? GenericClose ;

nestedName : '::' name=Identifier arguments=genericArguments? ;

enumeration : 'enum' isScoped=Scoped? name=Identifier? (':' base=type)? '{' enumerators+=enumerator? (',' enumerators+=enumerator?)* '}' ;

enumerator : name=Identifier ('=' value=expression)? ;

structure
    : 'struct' name=Identifier? specialised=genericArguments? (':' bases+=type (',' bases+=type)*)?
      (open='{' members+=member* '}' | Incomplete)
    ;

function
    : '(' (parameters+=parameter (',' parameters+=parameter)*)? ')' bindings+=binding* (body=compound | ';')
    ;

parameter : attributes+=attributeGroup* declared=type sizes+=size* modifiers+=Modifier* (name=Identifier rest=variable)? ;

// What follows a variable's name.
variable
    : sizes+=size* bindings+=binding* ('<' annotations+=annotation* '>')?
      ('=' value=initialiser | open='{' states+=stateField* '}')?
    | BitWidth width=expression
    ;

size : '[' value=expression? ']' ;

binding
    : ':' ( name=Identifier
          | name='register' '(' (places+=expression (',' places+=expression)*)? ')'
          | name='packoffset' '(' offset=dottedName ')' )
    ;

annotation : Identifier name=Identifier '=' value=initialiser ';' ;

stateField : name=Identifier size? '=' (value=expression | '<' resource=Identifier '>') ';' ;

initialiser : value=expression | '{' elements+=initialiser? (',' elements+=initialiser?)* '}' ;

attributeGroup
    : '[' ( attributes+=attribute (',' attributes+=attribute)*
          | '[' attributes+=attribute (',' attributes+=attribute)* ']' ) ']'
    ;

attribute : parts+=Identifier (parts+=('::' | '.') parts+=Identifier)* arguments=callArguments? ;

type : modifiers+=Modifier* name=Identifier ('.' name=Identifier)* arguments=genericArguments? nested+=nestedName* | name=Missing ;

genericArguments : GenericOpen (values+=genericArgument (',' values+=genericArgument)*)? GenericClose ;

genericArgument : modifiers+=Modifier* value=expression ;

dottedName : parts+=Identifier ('.' parts+=Identifier)* ;

// Statements

compound : '{' statements+=statement* '}' ;

statement
    : values=expressionList ';'
    | asDeclaration=declaration
    | asCompound=compound
    | asControl=control
    | asMixin=mixinStatement
    | 'using' (isParams='params' | 'namespace')? used=dottedName ';'
    | 'return' values=expressionList? ';'
    | ('break' | 'continue' | 'discard') ';'
    | attributes=attributeGroup attributed=statement
    | ';'
    ;

control
    : 'if' '(' condition=expressionList ')' body=statement ('else' otherwise=statement)?
    | 'for' '(' (declared=declaration | first=expressionList? ';') condition=expressionList? ';' step=expressionList? ')'
      body=statement
    | 'foreach' '(' elementType=type name=Identifier 'in' condition=expressionList ')' body=statement
    | 'while' '(' condition=expressionList ')' body=statement
    | 'do' body=statement 'while' '(' condition=expressionList ')' ';'
    | 'switch' '(' condition=expressionList ')' '{' cases+=switchCase* '}'
    ;

switchCase : ('case' label=expression | 'default') ':' statements+=statement* ;

// Expressions. Operators are read as a flat run, which the tree builder groups by precedence: a long sum needs no
// recursion, and a left-recursive rule would need adaptive prediction at each operator.

expressionList : values+=expression (',' values+=expression)* ;

expression
    : first=operand
      ( ( operators+=( '*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '<' | '<=' | '>' | '>=' | '==' | '!='
                     | '&' | '^' | '|' | '&&' | '||' | '=' | '+=' | OtherAssign )
        | operators+='?' choices+=expressionList ':' )
        others+=operand )*
    ;

operand
    : prefixes+=prefix*
      (atom=Identifier arguments=genericArguments? | atom=(Integer | Float | Character | Bool | String | Missing)
      | atom='(' inner=expressionList ')')
      postfixes+=postfix*
    ;

prefix : '+' | '-' | '!' | '~' | '++' | '--' | CastOpen target=type sizes+=size* ')' ;

postfix
    : ('.' | '::') name=(Identifier | Missing) generics=genericArguments?
    | '[' index=expressionList ']'
    | arguments=callArguments
    | '++'
    | '--'
    ;

callArguments : '(' (values+=expression (',' values+=expression)*)? ')' ;

// Effects

effect : 'effect' name=Identifier body=compound ;

params : 'params' name=Identifier '{' members+=member* '}' ;

mixinStatement
    : 'mixin'
      ( value=operand
      | verb='compose' name=Identifier how=('=' | '+=') value=operand
      | verb=('macro' | 'child') value=operand ('=' assigned=expression)?
      | verb='remove' value=operand
      | verb='clone' value=operand? )
      ';'
    ;

// Templates and surfaces. One rule reads every clause, and frontend/surfaces says which may stand where.

keyword : 'keyword' name=Identifier ('=' values+=words (',' values+=words)*)? ';' ;

clauses : ('template' | 'surface') name=Identifier '{' body+=clause* '}' ;

clause
    : asChoice=choice
    | asBroken=broken
    | ('pass' name=Identifier | name=Section)? '{' body+=clause* '}'
    | 'setting' valueType=Identifier name=Identifier ('=' values+=words)? ';'
    | 'customization' name=Identifier '(' (parameters+=parameter (',' parameters+=parameter)*)? ')' ';'
    | 'customize' name=Identifier ';'
    | 'use' steps+=invocation ('as' name=Identifier)? ('{' body+=clause* '}' | ';')
    | 'link' name=Identifier '=' steps+=invocation (',' steps+=invocation)* ('in' passes+=Identifier (',' passes+=Identifier)*)? ';'
    | 'fallback' (steps+=invocation | name=String) ';'
    | steps+=invocation ('=' values+=words (',' values+=words)*)? ';'
    | ';'
    ;

choice : 'if' '(' condition=expression ')' body=clause ('else' otherwise=clause)? ;

invocation : name=dottedName ('(' (arguments+=namedWords (',' arguments+=namedWords)*)? ')')? ;

namedWords : name=Identifier '=' value=words ;

words : (parts+=(Identifier | Integer | Float | Bool | String | '-'))+ ;
