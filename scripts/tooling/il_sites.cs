#:property PublishAot=false
// Lists the bytes of an assembly that can be changed to mutate a method: the offset, the new value, and the method.
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

Dictionary<short, OpCode> codes = typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)!)
    .ToDictionary(code => code.Value);
Dictionary<string, string> opposites = [];
foreach (string pair in "brtrue brfalse,beq bne.un,blt bge,bgt ble,add sub,and or,ldc.i4.0 ldc.i4.1,cgt clt".Split(','))
{
    string[] names = pair.Split(' ');
    foreach (string form in new[] { "", ".s" })
    {
        (opposites[names[0] + form], opposites[names[1] + form]) = (names[1] + form, names[0] + form);
    }
}

byte[] image = File.ReadAllBytes(args[0]);
using PEReader file = new(new MemoryStream(image));
MetadataReader metadata = file.GetMetadataReader();
foreach (MethodDefinition method in metadata.MethodDefinitions.Select(metadata.GetMethodDefinition))
{
    if (method.RelativeVirtualAddress == 0)
    {
        continue;
    }
    file.PEHeaders.TryGetDirectoryOffset(new(method.RelativeVirtualAddress, 1), out int place);
    place += (image[place] & 3) == 2 ? 1 : 12;
    string type = metadata.GetString(metadata.GetTypeDefinition(method.GetDeclaringType()).Name);
    for (int end = place + file.GetMethodBody(method.RelativeVirtualAddress).GetILReader().Length; place < end;)
    {
        OpCode code = codes[(short)(image[place] == 0xFE ? 0xFE00 | image[place + 1] : image[place])];
        place += code.Size;
        if (opposites.TryGetValue(code.Name!, out string? opposite))
        {
            int value = codes.Values.First(each => each.Name == opposite).Value & 0xFF;
            Console.WriteLine($"{place - 1} {value} {type}.{metadata.GetString(method.Name)}: {code} to {opposite}");
        }
        place += code.OperandType switch
        {
            OperandType.InlineNone => 0,
            OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
            OperandType.InlineVar => 2,
            OperandType.InlineI8 or OperandType.InlineR => 8,
            OperandType.InlineSwitch => 4 + 4 * BitConverter.ToInt32(image, place),
            _ => 4,
        };
    }
}
