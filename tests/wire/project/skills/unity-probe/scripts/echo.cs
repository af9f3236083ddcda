namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static EchoResult Echo(EchoParams args, Context context)
        {
            return new EchoResult { Value = args.Value };
        }
    }
}
