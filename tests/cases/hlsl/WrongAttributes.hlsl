// Error(define.CASE=1, Line=7, Code=invalid-declaration, Mentions=Fancy|default)
// Error(define.CASE=2, Line=9, Code=invalid-attribute, Mentions=vk::offset|glow)
// Error(define.CASE=3, Line=11, Code=invalid-attribute, Mentions=vk::input_attachment_index)
// Error(define.CASE=4, Line=13, Code=invalid-attribute, Mentions=vk::counter_binding)

#if CASE == 1
[[vk::constant_id(0)]] const bool Fancy;
#elif CASE == 2
struct Pushed { float4 tint; [[vk::offset(8)]] float glow; }; [[vk::push_constant]] Pushed Values;
#elif CASE == 3
SubpassInput Albedo;
#elif CASE == 4
[[vk::counter_binding(3)]] StructuredBuffer<float> Found;
#endif
float4 MainPS() : SV_Target { return 1; }
