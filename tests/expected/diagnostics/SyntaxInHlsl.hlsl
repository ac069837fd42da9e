// spvmix link SyntaxInHlsl.hlsl -o /dev/null
float Half(float x) { return x * ; }

float4 MainPS() : SV_Target
{
    return Half(1) + Absent;
}
