namespace DccSkills.UnityProbe
{
    static partial class Bodies
    {
        static NotANumberResult NotANumber(NotANumberParams args, Context context)
        {
            return new NotANumberResult { Value = args.Infinite ? double.PositiveInfinity : double.NaN };
        }
    }
}
