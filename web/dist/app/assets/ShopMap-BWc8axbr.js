import{A as e,Dn as d,H as n,It as s,Lt as i,Mn as a,Tn as o,f,gn as c,kn as l,un as u}from"./Switches-BT9BFXAH.js";import{t}from"./MapView-LG1rSA_-.js";import{r}from"./ShopCard-CV9Ap5_U.js";var p=a(l(),1),m=u(),h=n(`
  query Clusters($filter: ShopFilter!, $datum: Datum) {
    shopClusters(filter: $filter) {
      count
      location(datum: $datum) { latitude longitude }
      stored: location { latitude longitude }
      shop { id name }
    }
  }
`),g=n(`query ChosenShop($id: ID!) { shop(id: $id) { ...ShopCard } }`),_=new Map;function v({filter:n,around:a}){let[{key:l},u]=[o(),d()],[v,y]=p.useState(),[b,x]=p.useState(),S={filter:{...n,bounds:v},datum:e().mapTiles?.datum},{data:C,previousData:w,error:T,refetch:E}=s(h,v?{variables:S,fetchPolicy:`no-cache`}:i),D=s(g,b?{variables:{id:b}}:i).data?.shop,O=((C??w)?.shopClusters??[]).map(({count:e,location:d,stored:n,shop:s})=>{let i={...d,key:`${d.latitude} ${d.longitude} ${e}`};if(s)return{...i,name:s.name,onPress:()=>x(s.id)};let a={...i,count:e,name:c(`{{count}} shops`,{count:e})},o=()=>u(`/search?at=${n.latitude},${n.longitude}`);return(_.get(l)?.zoom??0)>=19?{...a,onPress:o}:a});return m.jsxs(`div`,{style:{position:`relative`},children:[m.jsx(f,{error:T,retry:()=>void E().catch(()=>{})}),m.jsx(t,{start:_.get(l)??function(e){let d=e=>e.toSorted((e,d)=>e-d)[e.length>>1]??0;return{latitude:d(e.map(e=>e.latitude)),longitude:d(e.map(e=>e.longitude)),zoom:e.length>3?14:16}}(a),markers:O,height:`max(20rem, 100dvh - 22.5rem)`,onPress:()=>x(void 0),onMove:(e,d)=>{_.set(l,e),y(d)}}),D&&m.jsx(`div`,{style:{position:`absolute`,inset:`auto 8px 28px`,maxWidth:`26rem`},children:m.jsx(r,{shop:D})})]})}export{v as default};