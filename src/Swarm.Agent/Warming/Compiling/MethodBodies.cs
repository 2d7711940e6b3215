using System.Reflection;
using System.Reflection.Emit;

namespace Swarm.Agent.Warming.Compiling;

/// <summary>Reads what a method's IL refers to.</summary>
internal static class MethodBodies
{
    private const byte TwoBytePrefix = 0xFE;

    private static readonly OperandType[] Operands = ReadOperands();

    /// <summary>The methods and fields that it names, with its type arguments filled in.</summary>
    public static List<MemberInfo> ReferencesOf(MethodBase method)
    {
        var code = method.GetMethodBody()?.GetILAsByteArray() ?? [];
        var (ofType, ofMethod) = (method.DeclaringType?.GenericTypeArguments, method.IsGenericMethod ? method.GetGenericArguments() : null);
        List<MemberInfo> members = [];
        for (var at = 0; at < code.Length;)
        {
            var first = code[at++];
            var operand = Operands[first == TwoBytePrefix ? 256 + code[at++] : first];
            if (operand is OperandType.InlineMethod or OperandType.InlineField
                && method.Module.ResolveMember(BitConverter.ToInt32(code, at), ofType, ofMethod) is { } member)
            {
                members.Add(member);
            }

            at += operand switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 + (4 * BitConverter.ToInt32(code, at)),
                _ => 4,
            };
        }

        return members;
    }

    private static OperandType[] ReadOperands()
    {
        var operands = new OperandType[512];
        foreach (var field in typeof(OpCodes).GetFields())
        {
            var code = (OpCode)field.GetValue(null)!;
            operands[((code.Size - 1) * 256) + (byte)code.Value] = code.OperandType;
        }

        return operands;
    }
}
