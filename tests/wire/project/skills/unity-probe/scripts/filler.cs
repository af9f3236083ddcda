namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static FillerResult Filler(FillerParams args, Context context)
        {
            return new FillerResult { Text = new string('x', (int)args.Size) };
        }
    }
}
