using System;
using System.Text;

namespace DccSkills.Internal
{
    /// <summary>Work for the main thread.</summary>
    abstract class Call
    {
        public readonly Table Request;
        public readonly string Key;
        public readonly bool AsksForDocuments;
        public volatile bool IsAskedToStop;

        protected Call(Table request)
        {
            Request = request;
            AsksForDocuments = request.Text("method") == "documents";
            Key = AsksForDocuments ? "documents" : Frames.Sendable(request.Text("key"));
        }

        /// <summary>In Unix seconds.</summary>
        public double Deadline { get; protected set; } = double.PositiveInfinity;

        public virtual bool IsWanted => true;

        public bool IsCancelled => IsAskedToStop || !IsWanted || Clock.Unix >= Deadline;

        /// <summary>Say that the call starts, and tell whether it may.</summary>
        public abstract bool Begin();

        public abstract void Report(Table progress);

        /// <summary>Send what was held back.</summary>
        public virtual void Tick()
        {
        }

        /// <summary>Give the step that delivers a result, or throw <c>invalid_result</c>.</summary>
        public abstract Action Success(object result);

        public abstract void Fail(OperationException error);
    }

    /// <summary>A call that a client waits for.</summary>
    sealed class AwaitedCall : Call
    {
        readonly Connection client;
        readonly long id;
        // Keeps progress, which any thread may send, from following the answer.
        readonly object gate = new object();
        Table held;
        double quietUntil;

        public AwaitedCall(Connection client, Table request) : base(request)
        {
            this.client = client;
            id = request.Integer("id");
            Deadline = request.Number("deadline");
        }

        public override bool IsWanted => client.IsOpen;

        public bool Is(Connection connection, long number) => client == connection && id == number;

        public override bool Begin()
        {
            client.Send(Message("started", true));
            // If the editor dies, this is how the client knows that the body may have run.
            client.Flush();
            return client.IsOpen;
        }

        public override void Report(Table progress)
        {
            lock (gate)
                held = progress;
            Tick();
        }

        public override void Tick()
        {
            lock (gate)
            {
                if (held == null || Clock.Steady < quietUntil)
                    return;
                client.Send(Message("progress", held));
                held = null;
                quietUntil = Clock.Steady + Limits.ProgressInterval;
            }
        }

        public override Action Success(object result)
        {
            var frame = Frames.Encode(Message("result", result));
            return () => Answer(frame);
        }

        public override void Fail(OperationException error)
        {
            Answer(Frames.Encode(Message("error", Frames.Error(error))));
        }

        void Answer(byte[] frame)
        {
            lock (gate)
            {
                quietUntil = double.PositiveInfinity;
                client.Send(frame);
            }
        }

        Table Message(string name, object value) => new Table { ["id"] = id, [name] = value };
    }

    /// <summary>A call that outlasts its client.</summary>
    sealed class JobCall : Call
    {
        // Room in a frame for a report's key and progress, at six bytes a character.
        const int ReportBytes = 13 * Limits.MessageCharacters;

        public readonly Job Job;

        readonly double timeout;

        public JobCall(string id, Table request) : base(request)
        {
            Job = new Job { Id = id, Key = Key };
            timeout = request.Get("timeout_secs") == null ? double.PositiveInfinity : request.Number("timeout_secs");
        }

        public override bool Begin()
        {
            Deadline = Clock.Unix + timeout;
            Job.State = "running";
            return true;
        }

        public override void Report(Table progress) => Job.Progress = progress;

        public override Action Success(object result)
        {
            var text = JsonWriter.Write(result);
            var size = Encoding.UTF8.GetByteCount(text);
            if (size > Limits.Frame - ReportBytes)
                throw JsonWriter.Invalid($"it has {size} bytes, over the limit of {Limits.Frame - ReportBytes}");
            return () =>
            {
                Job.Result = text;
                Job.Size = size;
                Job.State = "succeeded";
            };
        }

        public override void Fail(OperationException error)
        {
            Job.Error = Frames.Error(error);
            Job.State = error.Code == "cancelled" ? "cancelled" : "failed";
        }
    }
}
