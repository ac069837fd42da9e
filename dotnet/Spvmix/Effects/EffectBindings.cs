using System.Runtime.InteropServices;

namespace Spvmix.Effects;

/// <summary>Sorts a program's descriptors into the engine's groups, and gives them the slots of its back end.</summary>
internal sealed class EffectBindings
{
    private readonly GraphicsApi api;
    private readonly int[] nextSlots = new int[4];
    private readonly Dictionary<(int Set, int Binding), int> slots = [];
    private readonly Dictionary<string, int> slotsByKey = [];

    public EffectBindings(ProgramReflection reflection, GraphicsApi api)
    {
        this.api = api;
        // A pixel stage's u registers and its colour targets share one series.
        nextSlots[(int)Register.U] = reflection.ColourTargets
            .Select(target => target.Location + Math.Max(target.Type.ElementCount, 1)).DefaultIfEmpty().Max();

        ILookup<string, Resource> resources = reflection.Resources
            .Where(resource => resource.BufferKind != BufferKind.Counter).ToLookup(resource => resource.Group);
        foreach (ConstantBuffer buffer in reflection.ConstantBuffers)
        {
            int slot = TakeSlot(Register.B, buffer.Set, buffer.Binding, buffer.Stages);
            Groups.Add(new EffectGroup(buffer.Name, buffer, slot, Bind(resources[buffer.Name])));
        }
        foreach (IGrouping<string, Resource> group in resources)
        {
            if (!Groups.Exists(known => known.Name == group.Key))
                Groups.Add(new EffectGroup(group.Key, null, 0, Bind(group)));
        }
    }

    private enum Register { B, T, S, U }

    public List<EffectGroup> Groups { get; } = [];

    /// <summary>Moves each descriptor of the program's module to its slot, in set 0.</summary>
    public void Apply(Span<byte> module)
    {
        const uint Decorate = 4 << 16 | 71, Binding = 33, DescriptorSet = 34;
        const int HeaderWords = 5, Function = 54;
        Span<uint> words = MemoryMarshal.Cast<byte, uint>(module);
        Dictionary<uint, int> sets = [];
        List<int> bindings = [];
        for (int at = HeaderWords; at < words.Length && (ushort)words[at] != Function; at += (int)(words[at] >> 16))
        {
            if (words[at] != Decorate) continue;
            if (words[at + 2] == Binding) bindings.Add(at);
            if (words[at + 2] != DescriptorSet) continue;
            sets[words[at + 1]] = (int)words[at + 3];
            words[at + 3] = 0;
        }
        foreach (int at in bindings) words[at + 3] = (uint)slots[(sets[words[at + 1]], (int)words[at + 3])];
    }

    private List<EffectResource> Bind(IEnumerable<Resource> resources)
    {
        List<EffectResource> bound = [];
        foreach (Resource resource in resources.GroupBy(each => each.LogicalGroup).SelectMany(group => group))
        {
            // On Vulkan the engine fills one binding for each key, so resources with one key must share it.
            if (api == GraphicsApi.Vulkan && slotsByKey.TryGetValue(resource.Key, out int shared))
            {
                slots[(resource.Set, resource.Binding)] = shared;
                continue;
            }
            Register register = resource.Kind == ResourceKind.Sampler ? Register.S
                : resource.IsWritable ? Register.U : Register.T;
            int slot = TakeSlot(register, resource.Set, resource.Binding, resource.Stages);
            slotsByKey[resource.Key] = slot;
            bound.Add(new EffectResource(resource, slot));
        }
        return bound;
    }

    private int TakeSlot(Register register, int set, int binding, StageMask stages)
    {
        // Direct3D 11 has few registers, and the engine binds nothing that no stage uses.
        if (api == GraphicsApi.Direct3D11 && stages == StageMask.None) return 0;
        int slot = nextSlots[api == GraphicsApi.Direct3D11 ? (int)register : 0]++;
        return slots.TryAdd((set, binding), slot)
            ? slot
            : throw new NotSupportedException($"Stride cannot bind two resources at binding {binding} of set {set}.");
    }
}
