// PS(ExpectedValue=(1, 2, 2, 1))

// The precision of a texture's texels tells overloads apart.
Texture2D Full;
Texture2D<half4> Low[2];

float Which(Texture2D map) { return 1; }
float Which(Texture2D<half4> map) { return 2; }

float4 MainPS() : SV_Target
{
    Texture2D<half4> asLow = Full;
    Texture2D asFull = Low[0];
    return float4(Which(Full), Which(Low[1]), Which(asLow), Which(asFull));
}
