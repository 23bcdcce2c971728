# Completion of testtape for PowerShell. The program itself says what fits.
Register-ArgumentCompleter -Native -CommandName testtape, testtape.exe -ScriptBlock {
    param($begun, $command, $cursor)
    $program, $words = $command.CommandElements |
        Where-Object { $_.Extent.EndOffset -lt $cursor } |
        ForEach-Object { if ($_ -is [Management.Automation.Language.StringConstantExpressionAst]) { $_.Value } else { "$_" } }
    # Version 5.1 would drop an empty argument.
    if ($begun -eq '') { $begun = ' ' }
    & $program completion powershell '--' $words $begun 2>$null | ForEach-Object {
        $word, $meaning = $_ -split "`t", 2
        [Management.Automation.CompletionResult]::new($word, $word, 'ParameterValue', "$meaning ")
    }
}
