using System.Runtime.ExceptionServices;
using NUnit.Framework;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;
using Swarm.Agent.Display;
using Swarm.Agent.Running;
using Swarm.Core.Scenarios;

namespace Swarm.NUnit;

/// <summary>
/// NUnit keeps every failed assert in an ambient context, and repeats them all in the next one's message. So each step gets a context of
/// its own, which is dropped with the step.
/// </summary>
internal sealed class NUnitIsolation(Terminal terminal, Secrets secrets) : IStepIsolation
{
    public IIsolatedStep Enter() => new Step(this, new TestExecutionContext.IsolatedContext(), TestExecutionContext.CurrentContext.CurrentResult);

    private static Exception? Judge(TestResult result, Exception? thrown)
    {
        if (thrown is IgnoreException or InconclusiveException)
        {
            // To count it as passed would flatter the figures.
            return thrown;
        }

        var failed = thrown is AssertionException or MultipleAssertException ? null
            : result.AssertionResults.FirstOrDefault(assertion => assertion.Status is AssertionStatus.Failed or AssertionStatus.Error);
        return failed is not null ? ExceptionDispatchInfo.SetRemoteStackTrace(new AssertionException(failed.Message), failed.StackTrace ?? "")
            : thrown is SuccessException ? null
            : thrown;
    }

    // Under the test runner, Console.Out too leads into the current context.
    private void PassOn(TestResult result)
    {
        if (result.Output is { Length: > 0 } output)
        {
            terminal.WriteLine(secrets.Redact(output.TrimEnd()));
        }
    }

    private sealed class Step(NUnitIsolation owner, IDisposable context, TestResult result) : IIsolatedStep
    {
        public Exception? Exit(Exception? thrown)
        {
            context.Dispose();
            owner.PassOn(result);
            return Judge(result, thrown);
        }
    }
}
