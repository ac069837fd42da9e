// PSMain(uniform.pass=(scale=3), ExpectedValue=(3, 3, 3, 3))
struct block { float scale; };
uniform block pass : SOURCE;

float4 MainPS() : SV_Target0 { return pass.scale; }
