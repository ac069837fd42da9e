// Main(ExpectedValue=(4, 12, 6, 0.75), stream.COLOR=(2, 0, 0, 0), uniform.Level=1, Epsilon=1e-5)
// Main(ExpectedPrimitiveCount=6, stream.COLOR=(2, 0, 0, 0), uniform.Level=2)
float Level;

struct Corner { float4 position : SV_Position; float weight : WEIGHT; float2 clip : SV_ClipDistance; };
struct Control { float4 position : SV_Position; float weight : WEIGHT; float clip : CLIP; };
struct Patch
{
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float outputSum : Z_SUM;
    float inputSum : A_SUM;
};

Corner MainVS(float3 position : POSITION, float weight : COLOR)
{
    Corner corner = { float4(position.xy * 2 + 0.25, 0, 1), weight, 0.25, 0.5 };
    return corner;
}

Patch Constants(OutputPatch<Control, 3> controls, InputPatch<Corner, 3> corners)
{
    Patch patch = { Level, Level, Level, Level, 0, 0 };
    for (int i = 0; i < 3; ++i) {
        patch.outputSum += controls[i].weight;
        patch.inputSum += corners[i].weight;
    }
    return patch;
}

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("Constants")]
Control Hull(InputPatch<Corner, 3> corners, uint id : SV_OutputControlPointID)
{
    Control control = { corners[id].position, corners[id].weight * (id + 1), corners[id].clip.x + corners[id].clip.y };
    return control;
}

[shader("domain")] [domain("tri")]
float4 Domain(Patch patch, const OutputPatch<Control, 3> controls, float3 at : SV_DomainLocation, out float4 colour : COLOR) : SV_Position
{
    colour = float4(controls[1].weight, patch.outputSum, patch.inputSum, controls[2].clip * patch.edges[1]);
    return controls[0].position * at.x + controls[1].position * at.y + controls[2].position * at.z;
}

float4 MainPS(float4 colour : COLOR) : SV_Target { return colour; }
