using System.Runtime.ExceptionServices;
using NUnit.Framework;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;
using Swarm.Agent.Display;
using Swarm.Agent.Redaction;
using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.NUnit;

/// <summary>
/// NUnit keeps every failed assert in an ambient context, and repeats them all in the next one's message. So each instance has a context
/// of its own, which is dropped as soon as a step has left anything in it.
/// </summary>
internal sealed class NUnitIsolation(Terminal terminal, Secrets secrets) : IStepIsolation
{
    // A clean context can still gather what is no failure, such as formatters and attachments.
    private const int StepsPerContext = 1000;

    private ExecutionContext? _parent;

    public IIsolatedStep Enter(IIsolatedStep? previous)
    {
        // A new context costs more than all the rest of an iteration, and over a kilobyte.
        if (previous is Step { CanServeAgain: true } clean)
        {
            ExecutionContext.Restore(clean.Flow);
            return clean;
        }

        // With no parent, NUnit would build one by reflection each time.
        ExecutionContext.Restore(_parent ??= CaptureWithContext());

        // Never disposed: that would copy its output to the parent, and the caller's async method puts the old context back anyway.
        _ = new TestExecutionContext.IsolatedContext();
        return new Step(this, TestExecutionContext.CurrentContext, CaptureWithContext());
    }

    private static ExecutionContext CaptureWithContext()
    {
        _ = TestExecutionContext.CurrentContext;
        return ExecutionContext.Capture() ?? throw new InvalidOperationException("Scenario code cannot run with its flow suppressed.");
    }

    private static Exception? Judge(TestResult result, Exception? thrown)
    {
        if (thrown is IgnoreException or InconclusiveException)
        {
            // To count it as passed would flatter the figures.
            return thrown;
        }

        var failed = thrown is AssertionException or MultipleAssertException ? null
            : result.AssertionResults.FirstOrDefault(assertion => assertion.Status is AssertionStatus.Failed or AssertionStatus.Error);
        return failed is not null
            ? ExceptionDispatchInfo.SetRemoteStackTrace(new AssertionException(failed.Message), failed.StackTrace ?? "")
            : thrown is SuccessException ? null
            : thrown;
    }

    // Under the test runner, Console.Out too leads into the current context.
    private void PassOn(string output) =>
        terminal.Log([.. SafeText.Lines(secrets.Redact(output.TrimEnd())).Select(line => new Line(line))]);

    private sealed class Step(NUnitIsolation owner, TestExecutionContext context, ExecutionContext flow) : IIsolatedStep
    {
        private int _usesLeft = StepsPerContext;

        public ExecutionContext Flow => flow;

        public bool CanServeAgain => _usesLeft > 0 && context.CurrentResult.AssertionResultCount == 0;

        public Exception? Exit(Exception? thrown)
        {
            var result = context.CurrentResult;
            var output = result.Output;
            if (output.Length > 0)
            {
                owner.PassOn(output);
            }

            // A step that threw may have left branches running, which must not assert into the next one.
            if (thrown is null && output.Length == 0 && result.AssertionResultCount == 0)
            {
                _usesLeft--;
                return null;
            }

            // Push handlers of long-lived bots keep this context, and must not repeat what is in it.
            _usesLeft = 0;
            context.CurrentResult = context.CurrentTest.MakeTestResult();
            return Judge(result, thrown);
        }
    }
}
