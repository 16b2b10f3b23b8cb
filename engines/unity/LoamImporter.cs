// Loam > Import Textures makes a material's texture arrays, with Loam's own mips. It is the same for
// every material: keep one copy anywhere under Assets.
#if UNITY_EDITOR
using System;
using System.IO;
using UnityEditor;
using UnityEngine;

public static class LoamImporter
{
    const int DdsHeaderBytes = 128;

    [Serializable]
    public class Slice
    {
        public string[] files;
    }

    [Serializable]
    public class Entry
    {
        public string name, encoding, wrap;
        public int width, height, levels;
        public bool srgb;
        public Slice[] slices;
    }

    [Serializable]
    public class Manifest
    {
        public Entry[] textures;
    }

    [MenuItem("Loam/Import Textures")]
    static void Choose()
    {
        string manifest = EditorUtility.OpenFilePanel("loam_material.json", "", "json");
        if (manifest != "")
            Import(manifest, "Assets/" + Path.GetFileName(Path.GetDirectoryName(manifest)));
    }

    public static void Import(string manifest, string assetFolder)
    {
        Directory.CreateDirectory(assetFolder);
        AssetDatabase.Refresh();
        foreach (Entry entry in JsonUtility.FromJson<Manifest>(File.ReadAllText(manifest)).textures)
        {
            Texture2DArray array = Load(entry, Path.GetDirectoryName(manifest));
            string path = assetFolder + "/" + entry.name + ".asset";
            // Materials keep their links to an array that is written over.
            var old = AssetDatabase.LoadAssetAtPath<Texture2DArray>(path);
            if (old != null)
                EditorUtility.CopySerialized(array, old);
            else
                AssetDatabase.CreateAsset(array, path);
        }
        AssetDatabase.SaveAssets();
    }

    static Texture2DArray Load(Entry entry, string folder)
    {
        bool blocks = entry.encoding == "bc3";
        var array = new Texture2DArray(entry.width, entry.height, entry.slices.Length,
            blocks ? TextureFormat.DXT5 : TextureFormat.RGBA32, entry.levels, !entry.srgb)
        {
            name = entry.name,
            wrapMode = entry.wrap == "repeat" ? TextureWrapMode.Repeat : TextureWrapMode.Clamp,
            filterMode = FilterMode.Trilinear,
            anisoLevel = 8
        };
        for (int slice = 0; slice < entry.slices.Length; slice++)
        {
            string[] files = entry.slices[slice].files;
            if (files[0].EndsWith(".ktx2"))
                throw new NotSupportedException("Write the material with --format dds or png.");
            byte[] dds = files[0].EndsWith(".dds") ? File.ReadAllBytes(Path.Combine(folder, files[0])) : null;
            for (int mip = 0, at = DdsHeaderBytes; mip < entry.levels; mip++)
            {
                if (dds != null)
                    array.SetPixelData(dds, mip, slice, at);
                else
                    array.SetPixelData(ReadPng(Path.Combine(folder, files[mip])), mip, slice, 0);
                int width = Math.Max(entry.width >> mip, 1), height = Math.Max(entry.height >> mip, 1);
                at += blocks ? (width + 3) / 4 * ((height + 3) / 4) * 16 : width * height * 4;
            }
        }
        array.Apply(false);
        return array;
    }

    // Top row first, which Unity's loader would put last.
    static Color32[] ReadPng(string path)
    {
        var image = new Texture2D(1, 1, TextureFormat.RGBA32, false, true);
        image.LoadImage(File.ReadAllBytes(path));
        Color32[] from = image.GetPixels32(), to = new Color32[from.Length];
        for (int y = 0; y < image.height; y++)
            Array.Copy(from, (image.height - 1 - y) * image.width, to, y * image.width, image.width);
        UnityEngine.Object.DestroyImmediate(image);
        return to;
    }
}
#endif
