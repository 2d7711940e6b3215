<?xml version="1.0" encoding="utf-8"?>
<testsuites name="TwoInvitesOneSeat" tests="3" failures="2" errors="0" time="4.419">
  <testsuite name="TwoInvitesOneSeat" tests="3" failures="2" errors="0" time="4.419" timestamp="2026-12-25T10:29:54">
    <testcase classname="TwoInvitesOneSeat" name="verdict" time="4.419">
      <failure type="failed" message="33 iterations of TwoInvitesOneSeat failed at TwoInvitesOneSeat.cs:15: Assert.That(seated, Has.One.True) Expected: exactly one item True But was: 2 matching items &lt; True, True &gt;">33 iterations of TwoInvitesOneSeat failed at TwoInvitesOneSeat.cs:15: Assert.That(seated, Has.One.True) Expected: exactly one item True But was: 2 matching items &lt; True, True &gt;</failure>
    </testcase>
    <testcase classname="TwoInvitesOneSeat" name="TwoInvitesOneSeat p90 &lt; 2s" time="0">
      <system-out>p90 was 147 ms</system-out>
    </testcase>
    <testcase classname="TwoInvitesOneSeat" name="Assert.That(seated, Has.One.True) [dbbc4b7c]" time="0">
      <failure type="run" message="33 × Assert.That(seated, Has.One.True)">Assert.That(seated, Has.One.True)
  Expected: exactly one item True
  But was:  2 matching items &lt; True, True &gt;
TwoInvitesOneSeat.cs:15
dotnet agent/Game.Scenarios.dll repro last-seat dbbc4b7c
   at NUnit.Framework.Assert.ReportFailure(String message)
   at NUnit.Framework.Assert.ReportFailure(ConstraintResult result, String message, String actualExpression, String constraintExpression)
   at NUnit.Framework.Internal.ConstraintEvaluator.Evaluate[TActual,TMessage](TActual actual, IResolveConstraint expr, TMessage message, String actualExpression, String constraintExpression, Action`4 onFailure)
   at NUnit.Framework.Assert.That[TActual](TActual actual, IResolveConstraint expression, NUnitString message, String actualExpression, String constraintExpression)
   at Game.Scenarios.TwoInvitesOneSeat.Run(ISwarmAgent swarm) in /_/scenarios/Game.Scenarios/Races/TwoInvitesOneSeat.cs:line 15
   at Swarm.Core.Engine.StepAwaiter.GetResult() in /_/src/Swarm.Core/Engine/StepAwaiter.cs:line 38
   at Swarm.Core.Engine.ScenarioInstance.Run(FailureStep kind, Int64 start, Nullable`1 iteration) in /_/src/Swarm.Core/Engine/ScenarioInstance.cs:line 65</failure>
    </testcase>
  </testsuite>
</testsuites>