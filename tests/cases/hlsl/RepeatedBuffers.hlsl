// PS(cbuffer.Light=(Red=1), cbuffer.Light_3=(Green=2), cbuffer.Light_2=(Blue=3), ExpectedValue=(1, 2, 3, 0))

// Buffers of one name stay apart, and the later ones get a number that is free.
cbuffer Light { float Red; }
cbuffer Light { float Green; }
cbuffer Light_2 { float Blue; }

float4 MainPS() : SV_Target { return float4(Red, Green, Blue, 0); }
