using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace DccSkills.Internal
{
    /// <summary>Between JSON values and generated classes. The caller has checked the constraints.</summary>
    static class Records
    {
        static readonly ConcurrentDictionary<Type, Layout> Layouts = new ConcurrentDictionary<Type, Layout>();

        public static T Read<T>(object value) => (T)Read(value, typeof(T), typeof(T).Name);

        /// <summary><paramref name="name"/> is for the error.</summary>
        public static object Read(object value, Type type, string name)
        {
            var plain = Nullable.GetUnderlyingType(type) ?? type;
            if (value == null ? plain != type || !type.IsValueType : plain.IsInstanceOfType(value))
                return value;
            if (plain == typeof(double) && value is long)
                return (double)(long)value;
            if (plain == typeof(long) && value is double && IsLong((double)value))
                return (long)(double)value;
            if (value is List<object> && typeof(IList).IsAssignableFrom(type))
                return ReadList((List<object>)value, type, name);
            if (value is Table && typeof(IDictionary).IsAssignableFrom(type))
                return ReadMap((Table)value, type);
            if (value is Table && LayoutOf(type).IsRecord)
                return ReadRecord((Table)value, type);
            throw new OperationException($"`{name}` does not fit C#'s {plain.Name}", "invalid_params");
        }

        /// <summary>A record's fields by their wire names, or null if it is no record.</summary>
        public static Table Fields(object record)
        {
            var layout = LayoutOf(record.GetType());
            if (!layout.IsRecord)
                return null;
            var fields = new Table();
            foreach (var field in layout.Declared)
                fields[field.Key] = field.Value.GetValue(record);
            var others = (Dictionary<string, object>)layout.Others?.GetValue(record) ?? new Table();
            foreach (var other in others.Where(other => !layout.Declared.ContainsKey(other.Key)))
                fields[other.Key] = other.Value;
            return fields;
        }

        static bool IsLong(double number) => number == Math.Floor(number) && Math.Abs(number) < long.MaxValue;

        static IList ReadList(List<object> items, Type type, string name)
        {
            var itemType = type.GetElementType() ?? type.GetGenericArguments()[0];
            var array = Array.CreateInstance(itemType, items.Count);
            for (var index = 0; index < items.Count; index++)
                array.SetValue(Read(items[index], itemType, name), index);
            return type.IsArray ? array : (IList)Activator.CreateInstance(type, new object[] { array });
        }

        static IDictionary ReadMap(Table members, Type type)
        {
            var map = (IDictionary)Activator.CreateInstance(type);
            foreach (var member in members)
                map[member.Key] = Read(member.Value, type.GetGenericArguments()[1], member.Key);
            return map;
        }

        static object ReadRecord(Table members, Type type)
        {
            var layout = LayoutOf(type);
            var record = Activator.CreateInstance(type);
            var others = new Table();
            foreach (var member in members)
            {
                if (layout.Declared.TryGetValue(member.Key, out var field))
                    field.SetValue(record, Read(member.Value, field.FieldType, member.Key));
                else
                    others[member.Key] = member.Value;
            }
            layout.Others?.SetValue(record, others);
            return record;
        }

        static Layout LayoutOf(Type type) => Layouts.GetOrAdd(type, each => new Layout(each));

        sealed class Layout
        {
            public readonly Dictionary<string, FieldInfo> Declared;
            public readonly FieldInfo Others;
            public readonly bool IsRecord;

            public Layout(Type type)
            {
                var fields = type.GetFields(BindingFlags.Public | BindingFlags.Instance);
                Declared = fields
                    .Where(field => field.IsDefined(typeof(WireAttribute)))
                    .ToDictionary(field => field.GetCustomAttribute<WireAttribute>().Name);
                Others = fields.FirstOrDefault(field => field.IsDefined(typeof(OthersAttribute)));
                // A record with no fields has no attribute to show, so it is known by its place.
                IsRecord = Declared.Count > 0 || Others != null
                    || (fields.Length == 0 && $"{type.Namespace}".StartsWith("DccSkills.", StringComparison.Ordinal));
            }
        }
    }
}
