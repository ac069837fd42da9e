using Stride.Shaders;

namespace Spvmix.Stride;

/// <summary>The engine's tree of shader sources, as a composition.</summary>
internal sealed class SourceTree
{
    public SourceTree(ShaderMixinSource mixin) => Root = Convert(mixin);

    public Composition Root { get; }

    public Dictionary<string, string> InlineShaders { get; } = [];

    private Composition Convert(ShaderSource? source)
    {
        if (source is null) return new Composition();
        if (source is ShaderClassCode single) return new Composition(NameOf(single));
        if (source is not ShaderMixinSource mixin)
            throw new NotSupportedException($"A slot's element cannot be a {source.GetType().Name}.");

        var node = new Composition();
        foreach (ShaderClassCode each in mixin.Mixins) node.Mix(NameOf(each));
        foreach (ShaderMacro macro in mixin.Macros) node.Define(macro.Name, macro.Definition ?? "");
        foreach ((string slot, ShaderSource? content) in mixin.Compositions)
        {
            if (content is ShaderArraySource array)
            {
                foreach (ShaderSource element in array.Values) node.Append(slot, Convert(element));
            }
            else if (content is not null)
            {
                node.Compose(slot, Convert(content));
            }
        }
        return node;
    }

    private string NameOf(ShaderClassCode shader)
    {
        if (shader is ShaderClassString { ShaderSourceCode: { } text } && !string.IsNullOrWhiteSpace(text)
            && !InlineShaders.TryAdd(shader.ClassName, text) && InlineShaders[shader.ClassName] != text)
        {
            throw new NotSupportedException($"Two different inline shaders are named '{shader.ClassName}'.");
        }
        return shader.ToClassName();
    }
}
