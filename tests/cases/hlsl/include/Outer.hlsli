#pragma once
// Found beside the main file, not beside this one.
#include "include/Inner.hlsli"
float4 Scaled(float4 colour) { return colour * Gain; }
