using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;

namespace Spvmix.Tests;

internal static class AssemblyTests
{
    private static readonly Assembly Binding = typeof(ShaderLibrary).Assembly;

    public static void HasTheVersionOfItsLibrary() =>
        Equal(ShaderMixer.NativeVersion, Binding.GetName().Version!.ToString(3));

    public static void FindsEveryFunctionThatItDeclares()
    {
        const BindingFlags Any = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        MethodInfo[] imports =
        [
            .. Binding.GetTypes().SelectMany(type => type.GetMethods(Any))
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)),
        ];
        Check(imports.Length > 0);
        foreach (MethodInfo import in imports) Marshal.Prelink(import);
    }

    /// <summary>The trimmer and the AOT compiler warn about the members that the runtime marks in these ways.</summary>
    public static void CallsNothingThatTrimmingOrAotCouldBreak()
    {
        Equal(Joined(UnsafeCallsOf(Binding)), "");
        Has(Joined(UnsafeCallsOf(typeof(AssemblyTests).Assembly)), nameof(Assembly.GetTypes));
    }

    private static List<string> UnsafeCallsOf(Assembly assembly)
    {
        string[] marks =
        [
            "RequiresUnreferencedCodeAttribute", "RequiresDynamicCodeAttribute", "RequiresAssemblyFilesAttribute",
            "DynamicallyAccessedMembersAttribute",
        ];
        using var file = new PEReader(File.OpenRead(assembly.Location));
        // A member of a generic type needs some arguments to be resolved, and these meet the constraints in use.
        Type[] arguments = [typeof(int), typeof(int), typeof(int)];
        List<string> found = [];
        foreach (MemberReferenceHandle reference in file.GetMetadataReader().MemberReferences)
        {
            MemberInfo? member =
                assembly.ManifestModule.ResolveMember(MetadataTokens.GetToken(reference), arguments, arguments);
            if (member is not MethodBase method || member.Module.Assembly == assembly) continue;
            IEnumerable<CustomAttributeData> attributes =
                method.CustomAttributes.Concat(method.GetParameters().SelectMany(each => each.CustomAttributes));
            if (attributes.Any(each => marks.Contains(each.AttributeType.Name))) found.Add(method.Name);
        }
        return found;
    }
}
