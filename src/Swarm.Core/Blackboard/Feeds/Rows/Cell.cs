namespace Swarm.Core.Blackboard;

/// <summary>One value of a row, as the file spells it.</summary>
/// <param name="Column">Which of the row type's columns it belongs to.</param>
/// <param name="Text">The value.</param>
/// <param name="IsJson">Whether the text is JSON, such as a number or an array, rather than a string's content.</param>
internal readonly record struct Cell(int Column, string Text, bool IsJson = false);
