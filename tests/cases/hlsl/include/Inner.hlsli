#pragma once
cbuffer Knobs : register(b0) { float Gain; };
SamplerState Nearest : register(s0);
