// PS(texture.Left.map=(1, 0, 0, 0), texture.Right.map=(2, 0, 0, 0), buffer.Right.more.gains=(10), ExpectedValue=(1, 2, 10, 2))

// A global struct of resources.
struct More { Buffer<float> gains; };
struct Layer
{
    Texture2D map;
    SamplerState state;
    More more;
    float Read() { return map.Sample(state, 0.5).x; }
};

Layer Left : register(t4);
Layer Right;

float Read(Layer layer) { return layer.map.Load(0).x; }

float4 MainPS() : SV_Target
{
    Layer copy = Left;
    copy.map = Right.map;
    return float4(Left.Read(), Read(Right), Right.more.gains[0], copy.Read());
}
