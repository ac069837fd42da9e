# cmake -DPARSER=SdslParser.cpp -P DeferParserTables.cmake
#
# Before 4.10, ANTLR's parser unpacks its state machine as the program starts, which takes as long as compiling a small
# shader. Only the report of a syntax error reads it, so this moves that work into the grammar's `loadStateMachine`.
file(READ ${PARSER} text)
set(eager "SdslParser::Initializer SdslParser::_init;")
string(FIND "${text}" "${eager}" place)
if(place EQUAL -1)
    string(APPEND text "\nvoid SdslParser::loadStateMachine() {}\n")
else()
    string(REPLACE "${eager}" "void SdslParser::loadStateMachine() { static Initializer once; }" text "${text}")
endif()
file(WRITE ${PARSER} "${text}")
