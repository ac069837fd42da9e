// Error(define.CASE=1, Line=7, Code=not-plain-hlsl, Mentions=vk::constant_id)
// Error(define.CASE=2, Line=9, Code=not-plain-hlsl, Mentions=vk::offset)
// Error(define.CASE=3, Line=11, Code=not-plain-hlsl, Mentions=vk::offset)
// Error(define.CASE=4, Line=13, Code=not-plain-hlsl, Mentions=vk::counter_binding)

#if CASE == 1
[[vk::constant_id(0)]] const bool Fancy = true;
#elif CASE == 2
struct Pushed { [[vk::offset(64)]] float4 tint; };
#elif CASE == 3
cbuffer Frame { [[vk::offset(16)]] float time; };
#elif CASE == 4
[[vk::counter_binding(3)]] AppendStructuredBuffer<float> Found;
#endif
float4 MainPS() : SV_Target { return 1; }
