-- Starts the dcc-skills bridge with 3ds Max's window.
if not (maxOps.isInNonInteractiveMode()) do
(
    try
    (
        local folder = (getFilenamePath (getThisScriptFilename())) + "(dcc_skills)"
        local site = python.Import "site"
        site.addsitedir folder
        local startup = python.Import "dcc_skills_startup"
        startup.start "3dsmax"
    )
    catch
    (
        format "dcc-skills: the bridge did not start: %\n" (getCurrentException())
    )
)
