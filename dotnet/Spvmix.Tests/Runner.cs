// Runs each public static method of the classes named *Tests, or those whose names hold the argument. A test framework
// would need a package feed, and this project builds from the SDK alone.
using System.Reflection;

int passed = 0, failed = 0;
foreach (Type suite in Assembly.GetExecutingAssembly().GetTypes())
{
    if (!suite.Name.EndsWith("Tests", StringComparison.Ordinal)) continue;
    foreach (MethodInfo test in suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
    {
        string name = $"{suite.Name}.{test.Name}";
        if (args.Length > 0 && !name.Contains(args[0], StringComparison.Ordinal)) continue;
        try
        {
            test.CreateDelegate<Action>()();
            passed++;
        }
        catch (Exception failure)
        {
            Console.Error.WriteLine($"{name}: {failure}\n");
            failed++;
        }
    }
}
Console.WriteLine($"{passed} passed, {failed} failed");
return failed == 0 && passed > 0 ? 0 : 1;
