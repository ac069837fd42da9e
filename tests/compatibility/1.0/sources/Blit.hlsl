// $variants LEVEL={1,2}
float Gain;

float4 MainVS(float4 corner : POSITION) : SV_Position { return corner; }

float4 MainPS() : SV_Target { return Gain * LEVEL; }
