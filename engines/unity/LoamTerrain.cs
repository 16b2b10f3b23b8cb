// Add this to a Terrain whose material has Loam's node. It hands the material the control maps that
// the terrain's brushes paint, as _LoamControl0, _LoamControl1 and so on, and the terrain's north-west
// corner as _LoamCorner.
using UnityEngine;

[ExecuteAlways, RequireComponent(typeof(Terrain))]
public class LoamTerrain : MonoBehaviour
{
    void Update()
    {
        var terrain = GetComponent<Terrain>();
        TerrainData data = terrain.terrainData;
        Material material = terrain.materialTemplate;
        if (data == null || material == null)
            return;
        for (int i = 0; i < data.alphamapTextureCount; i++)
            material.SetTexture("_LoamControl" + i, data.GetAlphamapTexture(i));
        Vector3 place = transform.position;
        material.SetVector("_LoamCorner", new Vector4(place.x, 0, place.z + data.size.z, 0));
    }
}
